from functools import partial

import numpy as np
import pytest

import evo
from evo.training.strategies.memory import packed, unpacked
from tests.runs import TINY, contents, write_recipe


def train(folder, generations, **keywords):
    return evo.train(folder, generations=generations, workers=1, **TINY | keywords)


class Shrinking(evo.Strategy):
    """Every kind of attribute steers it, and two of them hide a method."""

    def __init__(self):
        super().__init__()
        self.sigma, self.memory, self.centre = 0.3, [], None
        self.counts = {"told": 0}

    def tell(self, genes, fitness):
        self.centre = self.alias = genes[fitness.argmax()]
        self.memory.append(fitness.std())
        self.sigma *= 0.9
        self.counts["told"] += 1

    def ask(self, rng):
        self.alias *= 1.01
        spread = self.sigma / self.counts["told"] + sum(self.memory) / 100
        return self.centre + rng.normal(0, spread, (self.settings.population, len(self.centre)))


class Copying(evo.Strategy):
    def tell(self, genes, fitness):
        self.genes = genes

    def ask(self, rng):
        parents = np.arange(len(self.genes))[::-1]
        return self.mutate(self.genes[parents], rng), parents

    def centre(self):
        return self.genes[0]


def nudge(genes, rng):
    genes[0] += rng.uniform(0.01, 0.02)
    return genes


@pytest.mark.parametrize(
    "hooks",
    [{"strategy": Shrinking}, {"strategy": Copying, "mutation": nudge}, {"mutation": nudge}],
)
@pytest.mark.slow
def test_own_breeding_resumes_exactly(tmp_path, hooks):
    digests = [train(tmp_path / "broken", goal, **hooks).digest for goal in (0, 2, 5)]
    assert digests[-1] == train(tmp_path / "straight", 5, **hooks).digest
    assert len(set(digests)) == 3


def test_attributes_come_back_with_their_types():
    attributes = {
        "numbers": (1, 2**80, 0.1, float("inf"), True, None, "list"),
        "numpys": [np.float32(0.1), np.int8(3), np.True_, np.arange(3, dtype=np.uint8)],
        "nested": {(1, 2): [["array", "x"]], 3: {}},
        "grid": np.eye(2),
    }
    back = unpacked(packed(attributes, "Mine"))
    assert {name: repr(held) for name, held in back.items()} == {
        name: repr(held) for name, held in attributes.items()
    }


@pytest.mark.parametrize("held", [len, {1}, [np.random.default_rng()], np.array([None])])
def test_an_attribute_that_cannot_be_saved_is_refused_by_name(tmp_path, held):
    class Hoarder(Shrinking):
        def ask(self, rng):
            self.treasure = held
            return super().ask(rng)

    with pytest.raises(evo.EvoError, match=r"Hoarder\.treasure cannot be saved"):
        train(tmp_path, 2, strategy=Hoarder)
    assert evo.Run(tmp_path).generation == 0


def test_a_strategy_may_name_parents_and_a_centre(tmp_path):
    run = train(tmp_path, 1, strategy=Copying)
    assert run.latest.population.parents.tolist() == list(range(8))[::-1]
    assert run.latest.centre.tolist() == run.latest.population.genes[0].tolist()


@pytest.mark.parametrize("strategy", ["asexual", "hill-climbing", "annealing", Copying])
def test_a_mutation_function_makes_every_child(tmp_path, strategy):
    genes = train(tmp_path, 2, strategy=strategy, mutation=nudge).latest.population.genes
    assert (genes[:, 1:] == 0.5).all()
    assert (genes[:, 0] > 0.5).sum() >= 6


def test_a_run_is_not_resumed_without_its_own_breeding(tmp_path, cli):
    run = train(tmp_path, 1, strategy=Copying, mutation=partial(nudge))
    assert run.hooks == {"strategy": "Copying", "mutation": "nudge"}
    before = contents(tmp_path)
    assert "strategy=Copying and mutation=nudge" in cli.error(
        "train", "--out", tmp_path, "--workers", 1
    )
    with pytest.raises(evo.EvoError, match="trained with strategy=Copying;"):
        train(tmp_path, 2, strategy=Shrinking, mutation=nudge)
    with pytest.raises(evo.EvoError, match="trained with mutation=nudge;"):
        train(tmp_path, 2, strategy=Copying, mutation="per-gene")
    assert contents(tmp_path) == before
    status = cli("status", tmp_path)
    assert "strategy    Copying" in status
    assert "evo-gomoku train" not in status


def test_a_fitness_or_an_opponent_may_be_replaced_but_not_forgotten(tmp_path):
    def by_wins(standings):
        return standings.wins

    def usual(standings):
        return standings.fitness

    train(tmp_path, 1, fitness=by_wins, opponents=[evo.player("tg1")], on_generation=id)
    with pytest.raises(evo.EvoError, match="trained with fitness=by_wins and opponents=tg1;"):
        train(tmp_path, 2)
    others = {"fitness": usual, "opponents": [evo.player("tg2")]}
    with pytest.raises(evo.EvoError, match="strategy cannot change to Copying"):
        train(tmp_path, 2, strategy=Copying, **others)
    run = train(tmp_path, 2, mutation=nudge, on_progress=id, **others)
    assert [(each.generation, each.old, each.new) for each in run.changes] == [
        (2, "by_wins", "usual"),
        (2, "tg1", "tg2"),
        (2, None, "nudge"),
    ]


def test_writing_into_arrays_does_not_change_the_run(tmp_path):
    def spoil(*arrays):
        for array in arrays:
            array[:] = 1

    def fitness(standings):
        answer = standings.fitness.copy()
        spoil(standings.genes, standings.wins, standings.score, standings.fitness)
        return answer

    def look(generation):
        spoil(*vars(generation.population).values(), generation.fitness, generation.champion.genes)

    class Tidy(Copying):
        def tell(self, genes, fitness):
            self.genes = genes.copy()

    class Messy(Copying):
        def tell(self, genes, fitness):
            self.genes = genes.copy()
            spoil(genes, fitness)

    for number, (tidy, messy) in enumerate([("asexual",) * 2, ("averaging",) * 2, (Tidy, Messy)]):
        clean = train(tmp_path / f"clean{number}", 4, strategy=tidy)
        spoilt = train(
            tmp_path / f"spoilt{number}", 4, strategy=messy, fitness=fitness, on_generation=look
        )
        np.testing.assert_equal(vars(spoilt.latest.population), vars(clean.latest.population))
        np.testing.assert_equal(spoilt.history | {"seconds": 0}, clean.history | {"seconds": 0})


def asking(answer):
    return type("Odd", (Copying,), {"ask": lambda self, rng: answer(self.genes)})


@pytest.mark.parametrize(
    ("hooks", "cause"),
    [
        ({"strategy": Shrinking()}, "a subclass of evo.Strategy itself"),
        ({"strategy": evo.Strategy}, "must define ask and tell"),
        (
            {"strategy": type("Odd", (Copying,), {"__init__": lambda self, x: None})},
            "must take nothing",
        ),
        ({"strategy": asking(lambda genes: genes[1:])}, r"Odd.ask .* 8 × \d+ genes, not 7 × "),
        ({"strategy": asking(lambda genes: genes * np.inf)}, "no NaN or infinity"),
        ({"strategy": asking(lambda genes: (genes, [8] * 8))}, "from 0 to 7"),
        ({"mutation": lambda genes, rng: None}, "what the mutation returns .* not None"),
        ({"mutation": 0.1}, "mutation must be a function"),
        ({"mutation": nudge, "strategy": "cma"}, "takes no mutation function"),
        ({"fitness": lambda standings: "high"}, "one finite number"),
    ],
)
def test_mistakes_are_named(tmp_path, hooks, cause):
    with pytest.raises(evo.EvoError, match=cause):
        train(tmp_path, 1, **hooks)


def test_the_command_sets_any_setting(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("evo.report.curves.plot_runs", lambda *_: None)
    command = "train", write_recipe(tmp_path / "r.toml"), "--out", tmp_path / "run", "--workers", 1
    wanted = {
        "step": 0.2,
        "mutation": "hutia",
        "opponents": ["tg1"],
        "lineage": True,
        "nodes": None,
    }
    texts = "step=0.2", "mutation=hutia", 'opponents=["tg1"]', "lineage = True", "nodes=none"
    flags = [f"--set={text}" for text in (*texts, "depth=1", "generations=0")]
    facts = cli.json(*command, *flags)
    assert {name: facts["settings"][name] for name in wanted} == wanted
    assert facts["hooks"] == {}
    for text, cause in [
        ("step", "KEY=VALUE"),
        ("steps=1", "did you mean 'step'"),
        ("workers=2", "unknown setting"),
        ("step=big", "step should be a valid number"),
        ("seed=1", "seed is given twice"),
    ]:
        assert cause in cli.error(*command, "--seed", 0, "--set", text)
