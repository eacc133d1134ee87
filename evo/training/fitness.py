"""A generation's tournament, and the fitness that comes of it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from operator import call
from typing import NamedTuple

import numpy as np

from evo.arena.books import book
from evo.arena.games import Game, Pairing
from evo.arena.openings import Purpose
from evo.board.points import Point
from evo.board.rules import Colour
from evo.genome.genome import Genome
from evo.genome.layout import Genes, Kind
from evo.genome.model import Model
from evo.network.layout import Network
from evo.players.agent import Agent
from evo.players.player import Player
from evo.records.record import Opening, Record
from evo.runs.experience import Experience, joined
from evo.runs.population import Integers, Numbers
from evo.runs.settings import Settings
from evo.search.budget import Budget
from evo.training.foresight import ALONE, BESIDE_NETWORK, Examination
from evo.training.learning.exploration import shifted
from evo.training.pairings import draw, split_into_leagues
from evo.training.trials import Trial, TrialResults, run_trial
from evo.workers import Workers

CHEAP_NODES = 200  # games with a larger budget are worth sending in smaller batches
MOST_SHIFTED = 500  # openings for one generation of learners
ERROR_SHARES = (0.75, 0.25)  # in foresight: predicting outcomes, and predicting moves
# Foresight's λ. A table is best taught by the search's scores, and a layer by later play.
TD_LAMBDAS = {Kind.TABLE: 0.5, Kind.LEARNER: 0.5, Kind.LAYERED: 0.84, Kind.MODEL: 0.84}
LEAST_ACTIVE = 0.01  # of the positions, for a hidden unit to count as active


class PlayedGame(NamedTuple):
    """A game as one genome played it."""

    moves: tuple[Point, ...]  # the opening included
    colour: Colour
    score: float
    opponent: int | None  # its row, or None for a guest


@dataclass(frozen=True)
class Standings:
    """How each genome did in one generation. Every field but the first has a row for each.

    Attributes:
        generation: The generation's number.
        genes: Its genes as they played, after clipping.
        wins: How many of its own games it won.
        score: Its share of the points from those games.
        foresight: The share of its league that predicted the games worse.
        fitness: Score and foresight, blended as the setting `foresight` says. Higher is better.
        games: Its games. Each has its `moves`, the genome's `colour` and `score`, and its
            `opponent`, which is a row, or None for a guest.
    """

    generation: int
    genes: Genes
    wins: Integers
    score: Numbers
    foresight: Numbers
    fitness: Numbers
    games: list[list[PlayedGame]] = field(repr=False)


class Results(NamedTuple):
    standings: Standings
    games: int
    experience: Experience  # of learners, in the order of the draw
    records: list[Record]  # if they were asked for
    tally: Numbers  # each network's points and games against the others
    foresight: Numbers | None  # the share of the unevolved genome's error that each one removes
    active_units: float | None  # of a hidden layer, on average over the genomes


def as_guests(entries: Sequence[Player | Genome], budget: Budget) -> list[Player]:
    """A bare genome searches with the budget of the training games. Nobody has two threads."""
    guests = [Agent(each, budget) if isinstance(each, Genome) else copy(each) for each in entries]
    for guest in guests:
        if isinstance(guest.budget, Budget) and guest.budget.threads:
            guest.budget = replace(guest.budget, threads=None)
    return guests


class Round:
    """One generation's games: who meets whom, the workers' shares, and what comes of them."""

    def __init__(
        self,
        genes: Genes,
        guests: Sequence[Player],
        settings: Settings,
        generation: int,
        rng: np.random.Generator,
        networks: Sequence[Network] = (),
        ids: Integers | None = None,
        model: Model | None = None,
        keeps_games: bool = False,
    ) -> None:
        """Learners are shared out among `networks`. Given their `ids`, it records the games."""
        self._model, self._keeps_games = model, keeps_games or ids is not None
        self._genes, self._guests, self._networks, self._ids = genes, guests, networks, ids
        self._settings, self._generation = settings, generation
        openings: Sequence[Opening] = book(settings.size, settings.rule, Purpose.TRAINING)
        if networks:
            count = min(len(genes) * settings.games, MOST_SHIFTED)
            openings = shifted(openings, count, settings.size, rng)
        self._leagues = leagues = split_into_leagues(len(genes), settings)
        self._fixtures = [
            draw(len(genes[rows]), len(guests), settings, openings, rng) for rows in leagues
        ]
        # Mirrored neighbours, who meet each other, so get different networks.
        self._teams = np.zeros(len(genes), np.intp)
        if len(networks) > 1:
            self._teams = np.resize(rng.permutation(len(networks)), len(genes))
            self._fixtures = [
                _by_teams(games, self._teams[rows])
                for games, rows in zip(self._fixtures, leagues, strict=True)
            ]
        self._batches: list[tuple[slice, list[Pairing]]] = []

    def play(self, workers: Workers) -> Results:
        return self.results(workers.map(call, self.trials(workers)))

    def trials(self, workers: Workers) -> Iterator[Callable[[], TrialResults]]:
        budget = self._settings.budget_at(self._generation)
        smallest = math.ceil(workers.smallest_batch * min(CHEAP_NODES / budget.likely_nodes, 1))
        self._batches = list(_batches(self._leagues, self._fixtures, workers.count, smallest))
        return (partial(run_trial, self._trial(*batch, budget)) for batch in self._batches)

    def _trial(self, league: slice, pairings: list[Pairing], budget: Budget) -> Trial:
        settings, networks, teams = self._settings, self._networks, self._teams[league]
        seats = [seat for pairing in pairings for seat in pairing[:2]]
        is_examined = settings.foresight > 0 or settings.genome is Kind.LAYERED  # for its units
        return Trial(
            settings.size,
            settings.rule,
            budget,
            self._genes[league],
            {seat: self._guests[~seat] for seat in seats if seat < 0},
            pairings,
            settings.max_moves,
            td_lambda=TD_LAMBDAS[settings.genome] if is_examined else None,
            network=networks[0] if networks else None,
            own_networks={s: networks[teams[s]] for s in seats if s >= 0 and teams[s]},
            exploration=settings.exploration if networks else 0,
            keeps_games=self._keeps_games,
            model=self._model,
        )

    def results(self, answers: Iterable[TrialResults]) -> Results:
        """From the answers to `trials`, in their order."""
        genes, settings = self._genes, self._settings
        points, wins = np.zeros(len(genes)), np.zeros(len(genes), np.int64)
        exams = {rows.start: Examination.blank(len(genes[rows]) + 1) for rows in self._leagues}
        tally = np.zeros((len(self._networks), 2))
        played: list[list[PlayedGame]] = [[] for _ in genes]
        experience: list[Experience] = []
        records: list[Record] = []
        for (league, pairings), answer in zip(self._batches, answers, strict=True):
            exams[league.start].add(answer.examination)
            experience += answer.experience
            records += self._records(league, pairings, answer.games)
            for pairing, outcome, game in zip_longest(pairings, answer.outcomes, answer.games):
                rows = [league.start + seat if seat >= 0 else None for seat in pairing[:2]]
                for colour, row, other in zip(Colour, rows, rows[::-1], strict=True):
                    if row is None:
                        continue
                    earned = outcome.score_for(colour)
                    points[row] += earned
                    wins[row] += earned == 1
                    if game:
                        played[row].append(PlayedGame(game.moves, colour, earned, other))
                    if other is not None and self._teams[row] != self._teams[other]:
                        tally[self._teams[row]] += earned, 1

        score, leagues = points / settings.games, list(exams.values())
        foresight = np.concatenate([_share_worse(exam.errors[:-1].sum(axis=1)) for exam in leagues])
        fitness = score + settings.foresight * (foresight - score)
        return Results(
            Standings(self._generation, genes, wins, score, foresight, fitness, played),
            sum(map(len, self._fixtures)),
            joined(experience),
            records,
            tally,
            _share_removed(leagues, BESIDE_NETWORK if self._networks else ALONE),
            _active_units(leagues) if settings.genome is Kind.LAYERED else None,
        )

    def _records(self, league: slice, pairings: list[Pairing], games: list[Game]) -> list[Record]:
        if self._ids is None:
            return []
        # A guest's seat counts from the end.
        names = [f"#{each}" for each in self._ids[league]] + [g.name for g in self._guests[::-1]]
        size, rule = self._settings.size, self._settings.rule
        return [
            Record(game.moves, size, rule, names[black], names[white], game.outcome, game.forfeit)
            for (black, white, *_), game in zip(pairings, games, strict=True)
        ]


def _by_teams(pairings: list[Pairing], teams: Integers) -> list[Pairing]:
    """In an order that lets a batch do with few networks."""
    return sorted(pairings, key=lambda game: sorted(teams[seat] for seat in game[:2] if seat >= 0))


def _batches(
    leagues: list[slice], fixtures: list[list[Pairing]], workers: int, smallest: int
) -> Iterator[tuple[slice, list[Pairing]]]:
    """Batches shrink toward the end, so that all workers finish together."""
    games_left = sum(map(len, fixtures))
    for league, pairings in zip(leagues, fixtures, strict=True):
        while pairings:
            length = max(games_left * 2 // (3 * workers - 1), smallest)
            batch, pairings = pairings[:length], pairings[length:]
            games_left -= len(batch)
            yield league, batch


def _share_worse(errors: Integers) -> Numbers:
    """For each row, the share of the others with a larger error, over both kinds; ties are half."""
    signs = np.sign(errors[None] - errors[:, None]).sum(axis=1)
    return np.asarray(0.5 + (signs * ERROR_SHARES).sum(axis=1) / (2 * (len(errors) - 1)))


def _share_removed(leagues: list[Examination], company: int) -> Numbers | None:
    """Each genome's errors beside the unevolved genome's, on the same positions."""
    shares = [
        ((1 - exam.errors[:-1, company] / unevolved) * ERROR_SHARES).sum(axis=1)
        for exam in leagues
        if (unevolved := exam.errors[-1, ALONE]).all()
    ]
    return np.concatenate(shares) if shares else None


def _active_units(leagues: list[Examination]) -> float | None:
    counts = [
        (exam.awake[:-1] > LEAST_ACTIVE * exam.positions).sum(axis=1)
        for exam in leagues
        if exam.positions.all()
    ]
    return float(np.concatenate(counts).mean()) if counts else None
