"""Choosing the games that put a new centre on the run's Elo curve."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evo.arena.matches import Fixture, Match
from evo.errors import EvoError
from evo.genome.genome import Genome
from evo.genome.layout import unevolved
from evo.genome.storage import read_genome
from evo.players.agent import Agent
from evo.players.player import Player
from evo.players.tg import TgBot
from evo.roster import BOTS
from evo.runs.checkpoint import Checkpoint
from evo.runs.curve import FEWEST_WHEN_LEVEL, LATE_SHARE, Curve
from evo.runs.layout import CENTRES, generations_in, path_of
from evo.runs.ratings import (
    ANCHOR,
    CHAMPION,
    SOURCE,
    DeepMeeting,
    Meeting,
    Rated,
    RatingDate,
    Source,
    TgScore,
)
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.runs.thinning import landmarks
from evo.search.budget import Budget
from evo.training.founders import Founders
from evo.training.tg_exam import Exam, centres_exam

WORK_SHARE = 10  # rating may do one part of work for this many of training
MOST_GAMES = 1000  # for the curve at one date; a deep match may have as many again
FEWEST_IN_MATCH = 8  # games; with too few to go round, there are fewer matches
DATES_BACK = (1, 4, 16, 64)  # the earlier centres that a new one meets

# The match against the centre of about half the age, which shows the trend.
TREND_RATIO = 2.3  # of the two ages. Few old centres are kept, and too near a one would say little
TREND_SHARE = 2 / 3  # of a date's work
EARLY_TREND_SHARE = 1 / 5  # while gains are plain to see, and the curve's first links need games
TREND_GAMES = 2000  # in all the dates of a trend. Work beyond that buys a larger budget
DEEP_ENOUGH = 16_000  # nodes, which a learner searches in about 10 ms

log = logging.getLogger(__name__)

Pair = tuple[Rated, Rated]


@dataclass(frozen=True)
class Bout:
    """A match that a date calls for. It counts for the curve if it has the curve's `nodes`."""

    pair: Pair
    nodes: int
    fixture: Fixture


class Rater:
    def __init__(
        self, settings: Settings, folder: Path, curve: Curve, founders: Founders | None = None
    ) -> None:
        self.curve = curve
        self._settings = settings
        self._folder = folder
        first_nodes = min(settings.budget_at(0).likely_nodes, settings.playoff_nodes)
        self._nodes = curve.nodes or settings.rating_nodes or first_nodes
        self._source: Source | None = None
        self._source_centre: Genome | None = None
        if founders and founders.run:
            self._inherit(founders.run, founders.generation)

    def _inherit(self, run: Run, generation: int) -> None:
        """The source's rating applies to the same game at the same budget, and anchors ours."""
        settings, curve = self._settings, run.curve
        dates = [date for date in curve.dates if date.generation <= generation]
        self._source = Source(dates[-1].games if dates else 0)
        is_same_game = (run.settings.size, run.settings.rule) == (settings.size, settings.rule)
        is_playable = is_same_game and "model" not in run.hooks
        if is_playable and settings.rating_nodes in (None, curve.nodes) and len(dates) > 1:
            with suppress(EvoError):
                self._source_centre = run.centre_genome(dates[-1].generation)
                (elo,), (error,) = curve.scale.leads([dates[-1].centre])
                self._source, self._nodes = Source(dates[-1].games, elo, error), dates[-1].nodes

    def bouts(self, checkpoint: Checkpoint, centre: Genome) -> list[Bout]:
        """The matches that the work done so far pays for. There may be none."""
        if self._source_centre and not self.curve.dates:
            games = self._settings.playoff_games
            return self._bouts([(0, SOURCE)], games, {0: centre, SOURCE: self._source_centre})
        work = checkpoint.work // WORK_SHARE - sum(date.rating_work for date in self.curve.dates)
        if work < 2 * self._nodes or self._is_anchor(checkpoint):
            return []
        stored = set(generations_in(self._folder, CENTRES)) & set(landmarks(self.curve.dates))
        rows = [row for row, date in enumerate(self.curve.dates) if date.centre in stored]
        known: dict[Rated, Genome] = {checkpoint.generation: centre}
        trend = self._trend_bout(checkpoint, rows, work, known) if rows else []
        work -= sum(bout.nodes * bout.fixture.games for bout in trend)
        met = {bout.pair: bout.fixture.games for bout in trend if bout.nodes == self._nodes}
        games = min(work // self._nodes, MOST_GAMES - sum(met.values()))
        pairs = self._pairs(checkpoint.generation, rows, max(games // len(DATES_BACK), 1))
        pairs = [pair for pair in pairs if pair not in met]
        return trend + self._bouts(pairs[: max(games // FEWEST_IN_MATCH, 1)], games, known)

    def champions_bout(self, checkpoint: Checkpoint, champion: Genome, games: int) -> list[Bout]:
        """What puts a champion that is not the centre on the curve, if this is a rating date."""
        if checkpoint.last_rated != checkpoint.generation:
            return []
        centre = self.curve.dates[-1].centre
        known = {CHAMPION: champion, centre: checkpoint.centre_genome()}
        return self._bouts([(CHAMPION, centre)], games, known)

    def exam(self, checkpoint: Checkpoint, centre: Genome, bouts: Sequence[Bout]) -> Exam:
        """The centre's matches against the TG bot, if `bouts` make this a rating date."""
        if not bouts and not self._is_anchor(checkpoint):
            return {}
        games = checkpoint.total_games - sum(date.games for date in self.curve.dates[-1:])
        work = games * self._settings.budget_at(checkpoint.generation).likely_nodes
        return centres_exam(centre, work, self._settings.playoff_games)

    def record(
        self,
        checkpoint: Checkpoint,
        bouts: Sequence[Bout],
        matches: Sequence[Match],
        tg: list[TgScore],
    ) -> RatingDate | None:
        """Add the matches of `bouts`, and the scores of `exam`, to the curve."""
        if not bouts and not self._is_anchor(checkpoint):
            return None
        met = [(b.nodes, Meeting.of(*b.pair, m)) for b, m in zip(bouts, matches, strict=True)]
        date = RatingDate(
            generation=checkpoint.generation,
            games=checkpoint.total_games,
            seconds=checkpoint.seconds,
            nodes=self._nodes,
            centre=checkpoint.generation if bouts else ANCHOR,
            meetings=[meeting for nodes, meeting in met if nodes == self._nodes],
            source=None if self.curve.dates else self._source,
            tg=tg,
            work=checkpoint.work,
            deep=next((DeepMeeting(*each) for each in met if each[0] != self._nodes), None),
        )
        reached = self._settings.budget_at(checkpoint.generation).nodes
        self.curve = Curve([*self.curve.dates, date], reached)
        return date

    def record_champion(self, bout: Bout, match: Match) -> RatingDate:
        date = self.curve.dates[-1]
        date.champion = Meeting.of(*bout.pair, match)
        return date

    def _trend_bout(
        self, checkpoint: Checkpoint, rows: list[int], work: int, known: Mapping[Rated, Genome]
    ) -> list[Bout]:
        """A search's genes fit the budget that trains them, so a smaller one hides their gains."""
        # The match counts for the trend until the run is this much older.
        horizon = round(checkpoint.generation / (1 - LATE_SHARE))
        budgets = map(self._settings.budget_at, (checkpoint.generation, horizon))
        nodes = max(self._nodes, *(budget.nodes or 0 for budget in budgets))
        if nodes > self._nodes:
            trends_work = checkpoint.work * LATE_SHARE / WORK_SHARE * TREND_SHARE
            nodes = max(nodes, min(int(round(trends_work / TREND_GAMES, -2)), DEEP_ENOUGH))
        share = TREND_SHARE if checkpoint.generation >= FEWEST_WHEN_LEVEL else EARLY_TREND_SHARE
        most = MOST_GAMES if nodes > self._nodes else MOST_GAMES * share
        games = int(min(work / nodes * share, most))
        is_work_known = self.curve.dates[-1].work is not None
        age = checkpoint.work if is_work_known else self.curve.dates[-1].seconds
        half_age = self.curve.dates[self.curve.nearest_date(age / TREND_RATIO, rows)].centre
        return self._bouts([(checkpoint.generation, half_age)], games, known, nodes)

    def _bouts(
        self,
        pairs: Sequence[Pair],
        games: int,
        known: Mapping[Rated, Genome],
        nodes: int | None = None,
    ) -> list[Bout]:
        """The pairs share the games. Players that are not `known` are looked up by name."""
        nodes, each = nodes or self._nodes, games // len(pairs) // 2 * 2
        names = dict.fromkeys(name for pair in pairs for name in pair)
        players = {name: self._player(name, known, nodes) for name in names} if each else {}
        return [
            Bout((one, other), nodes, Fixture(first, second, each))
            for one, other in pairs
            if (first := players.get(one)) and (second := players.get(other))
        ]

    def _is_anchor(self, checkpoint: Checkpoint) -> bool:
        return checkpoint.generation == 0 and self._settings.start is None

    def _pairs(self, newcomer: int, rows: list[int], link_games: int) -> list[Pair]:
        """Who should meet, the most telling first. `rows` are the dates whose centres may."""
        curve = self.curve
        centres = [curve.dates[row].centre for row in rows]
        aims = (len(curve.dates) - back for back in DATES_BACK if rows and back <= len(curve.dates))
        nearest = (int(np.abs(np.subtract(rows, aim)).argmin()) for aim in aims)
        earlier = [centres[place] for place in dict.fromkeys(nearest)]
        yardsticks = [name for name in (ANCHOR, *reversed(BOTS)) if not curve.has_outgrown(name)]
        opponents: list[Rated] = [*earlier[:1], *yardsticks[:1], *earlier[1:], *yardsticks[1:]]
        pairs: list[Pair] = [(newcomer, other) for other in opponents or [ANCHOR]]
        if centres:
            # The first centres rose fastest and had the fewest games, so old links need mending.
            bots = [bot for bot in BOTS if bot in yardsticks and bot in curve.scale]
            players: list[Rated] = [ANCHOR, *bots, *centres]
            newest = curve.dates[-1].centre
            pairs.insert(2, curve.scale.weakest_link(players, link_games, newest))
        return pairs

    def _player(self, name: Rated, known: Mapping[Rated, Genome], nodes: int) -> Player | None:
        if name in known:
            return Agent(known[name], Budget(nodes=nodes))
        if isinstance(name, str):
            return TgBot(BOTS[name]) if name in BOTS else Agent(unevolved(), Budget(nodes=nodes))
        try:
            centre = read_genome(path_of(self._folder, CENTRES, name))
            model = next(iter(known.values())).model  # a file holds only its name
            return Agent(centre.using(model), Budget(nodes=nodes))
        except EvoError as error:
            log.warning("Warning: %s; the Elo curve does without its games.", error)
            return None
