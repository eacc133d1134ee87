"""Choosing the games that put a new centre on the run's Elo curve."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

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
from evo.runs.curve import Curve
from evo.runs.layout import CENTRES, generations_in, path_of
from evo.runs.ratings import ANCHOR, SOURCE, Meeting, Rated, RatingDate, Source, TgScore
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.search.budget import Budget
from evo.training.founders import Founders
from evo.training.tg_exam import Exam, centres_exam

WORK_SHARE = 10  # rating may do one part of work for this many of training
MOST_GAMES = 2000  # at one date
FEWEST_IN_MATCH = 8  # games; with too few to go round, there are fewer matches
DATES_BACK = (1, 4, 16, 64)  # the earlier centres that a new one meets

log = logging.getLogger(__name__)

Pairs = dict[tuple[Rated, Rated], Fixture]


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
        if is_same_game and settings.rating_nodes in (None, curve.nodes) and len(dates) > 1:
            with suppress(EvoError):
                self._source_centre = run.centre_genome(dates[-1].generation)
                (elo,), (error,) = curve.scale.leads([dates[-1].centre])
                self._source, self._nodes = Source(dates[-1].games, elo, error), dates[-1].nodes

    def fixtures(self, checkpoint: Checkpoint, centre: Genome) -> Pairs:
        """The matches that the work done so far pays for. There may be none."""
        if self._source_centre and not self.curve.dates:
            players = self._agent(centre), self._agent(self._source_centre)
            return {(0, SOURCE): Fixture(*players, self._settings.playoff_games)}
        meetings = (meeting for date in self.curve.dates for meeting in date.meetings)
        spent = sum(meeting.games for meeting in meetings if meeting.second != SOURCE)
        games = min(checkpoint.work // WORK_SHARE // self._nodes - spent, MOST_GAMES)
        if games < 2 or self._is_anchor(checkpoint):
            return {}
        count = max(games // FEWEST_IN_MATCH, 1)
        pairs = self._pairs(checkpoint.generation, max(games // len(DATES_BACK), 1))[:count]
        others = {name for pair in pairs for name in pair} - {checkpoint.generation}
        named = {name: self._player(name) for name in others}
        named[checkpoint.generation] = self._agent(centre)
        each = games // len(pairs) // 2 * 2
        return {
            (one, other): Fixture(first, second, each)
            for one, other in pairs
            if (first := named[one]) and (second := named[other])
        }

    def exam(self, checkpoint: Checkpoint, centre: Genome, pairs: Pairs) -> Exam:
        """The centre's matches against the TG bot, if `pairs` make this a rating date."""
        if not pairs and not self._is_anchor(checkpoint):
            return {}
        games = checkpoint.total_games - sum(date.games for date in self.curve.dates[-1:])
        work = games * self._settings.budget_at(checkpoint.generation).likely_nodes
        return centres_exam(centre, work, self._settings.playoff_games)

    def record(
        self, checkpoint: Checkpoint, pairs: Pairs, matches: Sequence[Match], tg: list[TgScore]
    ) -> RatingDate | None:
        """Add the matches of `fixtures`, and the scores of `exam`, to the curve."""
        if not pairs and not self._is_anchor(checkpoint):
            return None
        date = RatingDate(
            generation=checkpoint.generation,
            games=checkpoint.total_games,
            seconds=checkpoint.seconds,
            nodes=self._nodes,
            centre=checkpoint.generation if pairs else ANCHOR,
            meetings=[Meeting.of(*pair, match) for pair, match in zip(pairs, matches, strict=True)],
            tg=tg,
            source=None if self.curve.dates else self._source,
        )
        self.curve = Curve([*self.curve.dates, date])
        return date

    def _is_anchor(self, checkpoint: Checkpoint) -> bool:
        return checkpoint.generation == 0 and self._settings.start is None

    def _pairs(self, newcomer: int, link_games: int) -> list[tuple[Rated, Rated]]:
        """Who should meet, the most telling first."""
        curve = self.curve
        stored = set(generations_in(self._folder, CENTRES))
        centres = [date.centre for date in curve.dates if date.centre in stored]
        earlier: list[Rated] = [centres[-back] for back in DATES_BACK if back <= len(centres)]
        yardsticks = [name for name in (ANCHOR, *reversed(BOTS)) if not curve.has_outgrown(name)]
        opponents: list[Rated] = [*earlier[:1], *yardsticks[:1], *earlier[1:], *yardsticks[1:]]
        pairs: list[tuple[Rated, Rated]] = [(newcomer, other) for other in opponents or [ANCHOR]]
        if centres:
            # The first centres rose fastest and had the fewest games, so old links need mending.
            bots = [bot for bot in BOTS if bot in yardsticks and bot in curve.scale]
            players: list[Rated] = [ANCHOR, *bots, *centres]
            newest = curve.dates[-1].centre
            pairs.insert(2, curve.scale.weakest_link(players, link_games, newest))
        return pairs

    def _player(self, name: Rated) -> Player | None:
        if isinstance(name, str):
            return TgBot(BOTS[name]) if name in BOTS else self._agent(Genome(unevolved()))
        try:
            return self._agent(read_genome(path_of(self._folder, CENTRES, name)))
        except EvoError as error:
            log.warning("Warning: %s; the Elo curve does without its games.", error)
            return None

    def _agent(self, genome: Genome) -> Agent:
        return Agent(genome, Budget(nodes=self._nodes))
