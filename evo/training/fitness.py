"""A generation's tournament, and the fitness that comes of it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from typing import NamedTuple

import numpy as np

from evo.arena.books import book
from evo.arena.games import Game, Pairing
from evo.arena.openings import Purpose
from evo.board.rules import Colour
from evo.genome.genome import Genome
from evo.genome.layout import Genes
from evo.network.layout import Network
from evo.players.agent import Agent
from evo.players.player import Player
from evo.records.record import Opening, Record
from evo.runs.experience import Experience, joined
from evo.runs.population import Integers, Numbers
from evo.runs.settings import Settings
from evo.search.budget import Budget
from evo.training.learning.exploration import shifted
from evo.training.pairings import draw, split_into_leagues
from evo.training.trials import Trial, TrialResults, run_trial
from evo.workers import Workers

CHEAP_NODES = 200  # games with a larger budget are worth sending in smaller batches
MOST_SHIFTED = 500  # openings for one generation of learners
ERROR_SHARES = (0.75, 0.25)  # in foresight: predicting outcomes, and predicting moves


@dataclass(frozen=True)
class Standings:
    """How each genome did in one generation: one row for each, in every field."""

    generation: int
    genes: Genes
    wins: Integers
    score: Numbers  # the share of points from its own games
    foresight: Numbers  # the share of its league that predicted the games worse
    fitness: Numbers  # the two blended, as the `foresight` setting says


class Results(NamedTuple):
    standings: Standings
    games: int
    experience: Experience  # of learners, in the order of the draw
    records: list[Record]  # if they were asked for
    tally: Numbers  # each network's points and games against the others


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
    ) -> None:
        """Learners are shared out among `networks`. Given their `ids`, it records the games."""
        self._genes, self._guests, self._networks, self._ids = genes, guests, networks, ids
        self._settings, self._generation = settings, generation
        openings: Sequence[Opening] = book(settings.size, settings.rule, Purpose.TRAINING)
        if networks:
            count = min(len(genes) * settings.games, MOST_SHIFTED)
            openings = shifted(openings, count, settings.size, rng)
        self._leagues = leagues = split_into_leagues(len(genes))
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
        return Trial(
            settings.size,
            settings.rule,
            budget,
            self._genes[league],
            {seat: self._guests[~seat] for seat in seats if seat < 0},
            pairings,
            settings.max_moves,
            tests_foresight=settings.foresight > 0,
            network=networks[0] if networks else None,
            own_networks={s: networks[teams[s]] for s in seats if s >= 0 and teams[s]},
            exploration=settings.exploration if networks else 0,
            keeps_games=self._ids is not None,
        )

    def results(self, answers: Iterable[TrialResults]) -> Results:
        """From the answers to `trials`, in their order."""
        genes, settings, teams = self._genes, self._settings, self._teams
        points, wins = np.zeros(len(genes)), np.zeros(len(genes), np.int64)
        errors = np.zeros((len(genes), 2), np.int64)
        tally = np.zeros((len(self._networks), 2))
        experience: list[Experience] = []
        records: list[Record] = []
        for (league, pairings), answer in zip(self._batches, answers, strict=True):
            errors[league] += answer.errors
            experience += answer.experience
            records += self._records(league, pairings, answer.games)
            for pairing, outcome in zip(pairings, answer.outcomes, strict=True):
                if len(self._networks) > 1 and min(pairing[:2]) >= 0:
                    sides = teams[league][list(pairing[:2])]
                    if sides[0] != sides[1]:
                        tally[sides] += [(outcome.score_for(colour), 1) for colour in Colour]
                for colour, seat in zip(Colour, pairing[:2], strict=True):
                    if seat >= 0:
                        earned = outcome.score_for(colour)
                        points[league.start + seat] += earned
                        wins[league.start + seat] += earned == 1

        score = points / settings.games
        foresight = np.concatenate([_share_worse(errors[league]) for league in self._leagues])
        fitness = score + settings.foresight * (foresight - score)
        standings = Standings(self._generation, genes, wins, score, foresight, fitness)
        games = sum(map(len, self._fixtures))
        return Results(standings, games, joined(experience), records, tally)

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
