"""A generation's tournament, and the fitness that comes of it."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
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
from evo.training.trials import Trial, run_trial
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


def hold_tournament(
    genes: Genes,
    guests: Sequence[Player],
    settings: Settings,
    generation: int,
    rng: np.random.Generator,
    workers: Workers,
    networks: Sequence[Network] = (),
    ids: Integers | None = None,
) -> Results:
    """Learners are shared out among `networks`. Given their `ids`, it also records the games."""
    openings: Sequence[Opening] = book(settings.size, settings.rule, Purpose.TRAINING)
    if networks:
        openings = shifted(
            openings, min(len(genes) * settings.games, MOST_SHIFTED), settings.size, rng
        )
    leagues = split_into_leagues(len(genes))
    fixtures = [draw(len(genes[rows]), len(guests), settings, openings, rng) for rows in leagues]
    # Mirrored neighbours, who meet each other, so get different networks.
    teams = np.zeros(len(genes), np.intp)
    if len(networks) > 1:
        teams = np.resize(rng.permutation(len(networks)), len(genes))
        fixtures = [
            _by_teams(games, teams[rows]) for games, rows in zip(fixtures, leagues, strict=True)
        ]
    budget = settings.budget_at(generation)
    smallest = math.ceil(workers.smallest_batch * min(CHEAP_NODES / budget.likely_nodes, 1))
    batches = list(_batches(leagues, fixtures, workers.count, smallest))
    trials = (
        Trial(
            settings.size,
            settings.rule,
            budget,
            genes[league],
            {seat: guests[~seat] for pairing in pairings for seat in pairing[:2] if seat < 0},
            pairings,
            settings.max_moves,
            tests_foresight=settings.foresight > 0,
            network=networks[0] if networks else None,
            own_networks={
                seat: networks[teams[league][seat]]
                for pairing in pairings
                for seat in pairing[:2]
                if seat >= 0 and teams[league][seat]
            },
            exploration=settings.exploration if networks else 0,
            keeps_games=ids is not None,
        )
        for league, pairings in batches
    )
    points, wins = np.zeros(len(genes)), np.zeros(len(genes), np.int64)
    errors = np.zeros((len(genes), 2), np.int64)
    tally = np.zeros((len(networks), 2))
    experience: list[Experience] = []
    records: list[Record] = []
    for (league, pairings), results in zip(batches, workers.map(run_trial, trials), strict=True):
        errors[league] += results.errors
        experience += results.experience
        if ids is not None:  # a guest's seat counts from the end
            names = [f"#{each}" for each in ids[league]] + [each.name for each in guests[::-1]]
            records += (
                _record(game, names[black], names[white], settings)
                for (black, white, *_), game in zip(pairings, results.games, strict=True)
            )
        for pairing, outcome in zip(pairings, results.outcomes, strict=True):
            if len(networks) > 1 and min(pairing[:2]) >= 0:
                sides = teams[league][list(pairing[:2])]
                if sides[0] != sides[1]:
                    tally[sides] += [(outcome.score_for(colour), 1) for colour in Colour]
            for colour, seat in zip(Colour, pairing[:2], strict=True):
                if seat >= 0:
                    earned = outcome.score_for(colour)
                    points[league.start + seat] += earned
                    wins[league.start + seat] += earned == 1

    score = points / settings.games
    foresight = np.concatenate([_share_worse(errors[league]) for league in leagues])
    fitness = score + settings.foresight * (foresight - score)
    standings = Standings(generation, genes, wins, score, foresight, fitness)
    return Results(standings, sum(map(len, fixtures)), joined(experience), records, tally)


def _by_teams(pairings: list[Pairing], teams: Integers) -> list[Pairing]:
    """In an order that lets a batch do with few networks."""
    return sorted(pairings, key=lambda game: sorted(teams[seat] for seat in game[:2] if seat >= 0))


def _record(game: Game, black: str, white: str, settings: Settings) -> Record:
    size, rule = settings.size, settings.rule
    return Record(game.moves, size, rule, black, white, game.outcome, game.forfeit)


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
