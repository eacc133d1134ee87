from pathlib import Path

import pytest

from evo.board.rules import Rule
from evo.board.shapes import BLOCKED, MAX_REACH, OWN, SIDE_VIEWS, VACANT, Shape, _view_shapes
from evo.genome.genome import Genome
from evo.genome.layout import Kind, Layout, unevolved
from evo.genome.storage import write_genome
from evo.report.inspection import DIAGRAMS, inspect_genome

MANUAL = Path(__file__).parents[2] / "docs/guides/inspecting.md"


def genome_with(kind=Kind.TABLE, **changes):
    genes = unevolved(kind)
    genes[Layout.usual(kind).loci(changes)] = list(changes.values())
    return Genome(genes)


@pytest.mark.parametrize(("name", "diagram"), DIAGRAMS.items())
def test_each_diagram_is_its_shape_and_stands_in_the_manual(name, diagram):
    def view(side):
        digits = ({"X": OWN, "O": BLOCKED, ".": VACANT}[sign] for sign in side[:MAX_REACH])
        return sum(digit * 3**place for place, digit in enumerate(digits))

    behind, ahead = diagram.split("*")
    shape = _view_shapes(Shape.FOUL)[view(behind[::-1]) * SIDE_VIEWS + view(ahead)]
    assert Shape(shape).name.lower() == name
    assert f"| `{name}` | `{' '.join(diagram)}` |" in MANUAL.read_text("utf-8")


def test_patterns_come_strongest_first_beside_another_player(cli, tmp_path):
    path = tmp_path / "fond.json"
    write_genome(path, genome_with(**{"weight.open_four": 1.0, "attack.open_four": 0.25}))
    facts = cli.json("inspect", path, "--out", tmp_path / "fond.svg")
    assert facts["patterns"][0] == {
        "name": "open_four",
        "stones": [".XXX*."],
        "weights": {"mover": 256, "waiter": 256, "attack": 16, "defence": 256},
        "other_weights": dict.fromkeys(("mover", "waiter", "attack", "defence"), 1),
    }
    assert "open four" in (tmp_path / "fond.svg").read_text()
    (line,) = (
        each for each in cli("inspect", "unevolved", path).splitlines() if "open_four" in each
    )
    assert line.split()[1:4] == [".XXX*.", "1", "(256)"]
    assert "foul" not in cli("inspect", path)
    assert "foul" in cli("inspect", path, "--rule", "renju")
    assert "has no genome" in cli.error("inspect", "tg3")


def test_a_unit_answers_to_the_inputs_that_vary():
    inputs = {"unit1.waiter.free_three": 0.4, "unit1.mover.four": 0.55, "unit1.mover.foul": 1.0}
    genome = genome_with(Kind.LAYERED, **inputs)
    silent, unit, *_ = inspect_genome("a", genome, "a", genome, Rule.RENJU).units
    assert silent.inputs == []
    assert unit.output == -1
    assert [(side, name, effect > 0) for side, name, effect in unit.inputs] == [
        ("waiter", "free_three", False),
        ("mover", "four", True),
    ]
