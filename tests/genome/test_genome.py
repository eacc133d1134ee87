import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from evo.board.patterns import PATTERNS
from evo.board.shapes import Shape
from evo.errors import NotationError
from evo.genome.genome import Genome
from evo.genome.hidden_layer import WEIGHT_ONE
from evo.genome.layout import HIGHEST_GENE, RAW_LAYER, ROLES, Kind, Layout, unevolved
from evo.genome.model import ModelName
from evo.genome.mutation import Mutation, mutate
from evo.genome.storage import read_genome, write_genome
from evo.genome.tuning import USUAL
from evo.genome.weights import (
    DEFENCE,
    NEAR_LAST,
    TABLE_POWERS,
    express,
    feature_weights,
)

FIXTURES = Path(__file__).parents[1] / "fixtures"


def changes(aberrance, operator, kind=Kind.TABLE):
    parents = np.tile(unevolved(kind), (400, 1))
    return mutate(parents, aberrance, 0.1, operator, np.random.default_rng(0)) / parents


@pytest.mark.parametrize("aberrance", [0, 0.1, 0.7, 1])
def test_aberrance_is_each_genes_chance_to_mutate(aberrance):
    factors = changes(aberrance, Mutation.PER_GENE)
    assert (factors != 1).mean() == pytest.approx(aberrance, abs=0.01)
    assert factors.min() >= 0.9
    assert factors.max() <= 1.1


@pytest.mark.parametrize(("tries", "expected"), [(0.9, 0), (3.5, 3), (20, 5), (150, 5)])
def test_the_articles_operator_makes_about_five_changes(tries, expected):
    factors = changes(tries / len(unevolved()), Mutation.HUTIA)
    assert (factors != 1).sum(axis=1).mean() == pytest.approx(expected, rel=0.07)


def test_expression_matches_its_slow_twin():
    genes = np.random.default_rng(1).uniform(0.4, 0.6, len(unevolved()))
    x = dict(zip(Layout().names, 2 * genes, strict=True))
    (weights,) = express(genes[None])
    for number, pattern in enumerate(PATTERNS):
        names = [shape.name.lower() for shape in pattern if Shape.DEAD < shape < Shape.FIVE]
        features = {name: x[f"weight.{name}"] ** 8 for name in names}
        parts = [(name, features[name]) for name in names] + [
            (f"{a}+{b}", features[a] * features[b] * x[f"weight.{a}+{b}"] ** 4)
            for a, b in combinations(names, 2)
            if f"weight.{a}+{b}" in x
        ]
        mover = sum(weight * x.get(f"initiative.{name}", 1) for name, weight in parts)
        waiter = sum(weight / x.get(f"initiative.{name}", 1) for name, weight in parts)
        defence = sum(weight * x[f"defence.{name}"] ** 4 for name, weight in parts)
        found = (
            *divmod(weights["values"][number], 1 << 32),
            weights["priorities"][DEFENCE + number],
        )
        assert found == pytest.approx(np.array([waiter, mover, defence]) * WEIGHT_ONE, abs=5)


def test_the_largest_genes_cannot_overflow_the_largest_board():
    (weights,) = express(np.full((1, len(unevolved())), HIGHEST_GENE))
    assert 26 * 26 * (weights["values"] >> 32).max() < 1 << 31


@pytest.mark.parametrize(
    "layout",
    [
        *map(Layout.usual, (Kind.TABLE, Kind.LAYERED, Kind.LEARNER)),
        RAW_LAYER,
        Layout(Kind.LAYERED, 32, search_genes=48),
        Layout(Kind.LEARNER, search_genes=27),
        Layout(Kind.MODEL, model_genes=48),
    ],
)
def test_a_genome_survives_its_file_exactly(tmp_path, layout):
    genes = np.random.default_rng(2).uniform(0.1, 1, len(layout.names))
    model = ModelName("mine") if layout.model_genes else None
    write_genome(tmp_path / "g.json", Genome(genes, model=model, trained_for={"size": 9}))
    back = read_genome(tmp_path / "g.json")
    assert (back.genes.tolist(), back.layout) == (genes.tolist(), layout)
    assert back.trained_for == {"size": 9}


def test_no_gene_raises_a_depth_that_training_seldom_reaches():
    (tuning,) = express(np.full((1, len(unevolved(Kind.LEARNER))), HIGHEST_GENE))["tuning"]
    kept = {name for name, usual in USUAL.items() if tuning[name] == usual}
    assert kept == {"futility_depth", "aspiration_depth"}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"version": 99}, "newer evo-gomoku"),
        ({"version": "4"}, "is no number from 1"),
        ({"format": "other"}, "not an evo-gomoku genome"),
        ({"kind": ["table"]}, "needs its genes"),
        ({"genes": {"tempo": 0.5}}, "gene weight.closed_one must be"),
        ({"genes": {"tempo": float("nan")}}, "gene tempo must be"),
        ({"kind": "network", "hidden": 33}, "hidden cannot be 33"),
        ({"kind": "model", "model": []}, "genes cannot be None"),
        ({"genes": {"speed": 0.5}}, "no gene 'speed'"),
    ],
)
def test_a_broken_genome_is_refused(tmp_path, edit, cause):
    path = tmp_path / "g.json"
    write_genome(path, Genome(unevolved()))
    path.write_text(json.dumps(json.loads(path.read_text()) | edit))
    with pytest.raises(NotationError, match=cause):
        read_genome(path)


def test_version_1_genomes_keep_their_genes_in_order():
    path = FIXTURES / "network-v1.json"
    named = json.loads(path.read_text())["genes"]
    assert tuple(named) == RAW_LAYER.names
    assert read_genome(path).genes.tolist() == list(named.values())


def test_each_table_gene_acts_by_its_stated_power():
    def numbers(genes):
        (table,) = express(genes[None])
        by_role = [feature_weights(genes, role) for role in ROLES]
        return np.concatenate([*by_role, [table["tempo"]], table["priorities"][NEAR_LAST:]])

    usual = numbers(unevolved())
    for locus, power in enumerate(TABLE_POWERS):
        genes = unevolved()
        genes[locus] *= 1.2
        factors = numbers(genes)[usual > 0] / usual[usual > 0]
        assert factors[factors > 1].min() == pytest.approx(1.2**power, rel=0.01)
