"""`evo-gomoku inspect`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from evo.cli.options import AsJson, Force, PlayersRule
from evo.cli.output import print_json, print_table
from evo.system.destinations import PLOT, destination

if TYPE_CHECKING:
    from evo.report.inspection import Inspection, Pattern, Unit

SHOWN_INPUTS = 4  # of a hidden unit


def inspect(
    player: Annotated[str, Argument(help="RUN, RUN@GENERATION, GENOME.json or champion.")],
    other: Annotated[str, Argument(help="A player to set beside it.")] = "unevolved",
    out: Annotated[Path | None, Option(metavar="FILE", help="A PNG, SVG or PDF figure.")] = None,
    rule: PlayersRule = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Show what an agent has learnt: each pattern in stones, with its weights."""
    from evo.board.rules import DEFAULT_SIZE
    from evo.report.inspection import inspect_genome
    from evo.roster import game_for, genome_named, split_budget

    out = out and destination(out, PLOT, force)
    (player, _), (other, _) = split_budget(player), split_budget(other)
    _, rule = game_for([player], DEFAULT_SIZE, rule)
    genome = genome_named(player, rule)
    inspection = inspect_genome(player, genome, other, genome_named(other, rule), rule)
    if out:
        from evo.report.inspection_picture import plot_inspection

        plot_inspection(inspection, out)
    if as_json:
        print_json(_as_json(inspection))
        return
    _print_patterns(inspection)
    if inspection.units:
        print("\nIts hidden units. A signed figure says how more of that pattern moves the unit.")
        print_table(["unit", "worth", "answers to"], map(_unit_row, inspection.units))
    if genome.network or genome.model:
        rest = "its learnt network" if genome.network else "its model"
        print(f"\nThis is only its table. It also judges positions by {rest}.")


def _as_json(inspection: "Inspection") -> dict[str, Any]:
    patterns = [each._asdict() for each in inspection.patterns]
    units = [
        unit._asdict() | {"inputs": [each._asdict() for each in unit.inputs]}
        for unit in inspection.units
    ]
    return inspection._asdict() | {"patterns": patterns, "units": units}


def _print_patterns(inspection: "Inspection") -> None:
    from evo.report.inspection import ROLE_TITLES

    is_plain = all(set(each.other_weights.values()) == {1} for each in inspection.patterns)
    beside = "In {}, every weight is 1" if is_plain else "Those of {} are in brackets"
    print(f"The weights of {inspection.player}. {beside.format(inspection.other)}.")
    print("A stone on * makes the pattern. X is an own stone, and O blocks.\n")

    def row(pattern: "Pattern") -> list[str]:
        cells = (
            _brief(weight) + f" ({_brief(pattern.other_weights[role])})" * (not is_plain)
            for role, weight in pattern.weights.items()
        )
        return [pattern.name, " + ".join(pattern.stones), *cells]

    print_table(["pattern", "stones", *ROLE_TITLES.values()], map(row, inspection.patterns))


def _unit_row(unit: "Unit") -> list[object]:
    inputs = (f"{it.effect:+.1f} {it.side}'s {it.pattern}" for it in unit.inputs[:SHOWN_INPUTS])
    return [unit.number, f"{unit.output:+.2f}", ", ".join(inputs) or "nothing yet"]


def _brief(weight: float) -> str:
    return f"{weight:.0f}" if weight >= 100 else f"{weight:.3g}"
