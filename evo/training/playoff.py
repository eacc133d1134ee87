"""A play-off: it rates the centre, chooses a champion, and tests both against the TG bot.

None of it feeds back into evolution, so where a run is stopped never changes its population.
The workers get three rounds of games at most, since they idle at the end of each.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evo.arena.books import book
from evo.arena.matches import Arena, Fixture, Match
from evo.arena.openings import Purpose
from evo.arena.ratings import Evidence
from evo.genome.genome import Genome
from evo.players.agent import Agent
from evo.runs.checkpoint import Checkpoint
from evo.runs.settings import Settings
from evo.runs.writer import PlayoffResult
from evo.search.budget import Budget
from evo.training.gate import Gate
from evo.training.rating import Bout, Rater
from evo.training.tg_exam import champions_exam, history_columns, scores_of
from evo.workers import Workers

TOP_SCORERS = 2  # who enter beside the strategy's centre
HEAT_SHARE = 4  # a heat has this many times fewer games than the final
HEAT_Z = 2.0  # a top scorer is mostly lucky, so it must beat the centre by this many errors
# Early play-offs come thick and fast, so a final does at most this part of all the training's work.
WORK_SHARE = 24
FEWEST_GAMES = 24


def is_playoff_due(generation: int, settings: Settings) -> bool:
    """At generations 0, 1, 2, 4, 8 and so on, until that gives way to a steady interval."""
    if generation < settings.playoff_every:
        return generation.bit_count() <= 1
    return generation % settings.playoff_every == 0


def affordable_games(checkpoint: Checkpoint, settings: Settings) -> int:
    return _games_after(checkpoint.work, checkpoint.generation, settings)


def _games_after(work: int, generation: int, settings: Settings) -> int:
    earned = work // WORK_SHARE // settings.playoff_nodes_at(generation) // 8 * 8
    return min(max(earned, FEWEST_GAMES), settings.playoff_games)


class Playoff:
    def __init__(
        self,
        settings: Settings,
        generation: int,
        rater: Rater,
        rng: np.random.Generator,
        workers: Workers,
        games: int | None = None,
    ) -> None:
        """`games` is the most that the final may have. A run's last play-off gives no limit."""
        self._is_last = games is None
        self._settings = settings
        self._games = games or settings.playoff_games
        self._rater = rater
        self._rng = rng
        self._workers = workers
        self._budget = Budget(nodes=settings.playoff_nodes_at(generation))

    def hold(
        self, checkpoint: Checkpoint, champion: Genome | None
    ) -> tuple[Checkpoint, PlayoffResult]:
        """The checkpoint as the play-off leaves it. With no champion yet, the centre is crowned."""
        centre = checkpoint.centre_genome()
        rivals = checkpoint.fittest(TOP_SCORERS) if champion else []
        bouts = self._rater.bouts(checkpoint, centre)
        heat_games = max(self._games // HEAT_SHARE, 2)
        heats = [Fixture(self._agent(rival), self._agent(centre), heat_games) for rival in rivals]
        exam = self._rater.exam(checkpoint, centre, bouts)
        matches = self._arena().matches([*heats, *(b.fixture for b in bouts), *exam.values()])
        rated, examined = len(heats), len(heats) + len(bouts)
        tg = scores_of(exam, matches[examined:])
        rating = self._rater.record(checkpoint, bouts, matches[rated:examined], tg)
        if rating:
            checkpoint = replace(checkpoint, last_rated=rating.generation)

        challenger = _favourite(centre, rivals, matches[:rated])
        result = PlayoffResult(centre=centre, rating=rating)
        if champion:
            is_crowned, gate = self.final(challenger, champion, checkpoint.gate)
            checkpoint = replace(checkpoint, gate=gate)
            if not is_crowned:
                is_due = self._is_last and self._had_short_exam(checkpoint.promotions[-1])
                return checkpoint, self._with_exam(result, champion, []) if is_due else result
        checkpoint = replace(checkpoint, promotions=(*checkpoint.promotions, checkpoint.generation))
        is_rated = challenger is centre
        bouts = [] if is_rated else self._rater.champions_bout(checkpoint, challenger, heat_games)
        return checkpoint, self._with_exam(replace(result, champion=challenger), challenger, bouts)

    def final(
        self, challenger: Genome, champion: Genome, carried: Evidence
    ) -> tuple[bool, Evidence]:
        """Whether the challenger takes the title, and the evidence to carry to the next final."""
        gate = Gate(carried, self._games)
        players = self._agent(challenger), self._agent(champion)
        match = self._arena().match(*players, gate.games, gate)
        is_open = match.verdict is None
        return bool(match.verdict), carried + match.evidence if is_open else Evidence()

    def _had_short_exam(self, crowned: int) -> bool:
        """Whether the champion of that generation played the bot fewer games than it now would."""
        work = next((d.work for d in self._rater.curve.dates if d.generation == crowned), None)
        return not work or _games_after(work, crowned, self._settings) < self._games

    def _with_exam(
        self, result: PlayoffResult, champion: Genome, bouts: Sequence[Bout]
    ) -> PlayoffResult:
        """The champion's own figures, from openings that training never uses."""
        exam = champions_exam(champion, max(self._games // 2, 2))
        fixtures = [*exam.values(), *(bout.fixture for bout in bouts)]
        matches = self._arena(Purpose.EVALUATION).matches(fixtures)
        scores = history_columns(scores_of(exam, matches[: len(exam)]))
        rating = self._rater.record_champion(bouts[0], matches[-1]) if bouts else result.rating
        return replace(result, tg_scores=scores, rating=rating)

    def _agent(self, genome: Genome) -> Agent:
        return Agent(genome, self._budget)

    def _arena(self, purpose: Purpose = Purpose.TRAINING) -> Arena:
        size, rule = self._settings.size, self._settings.rule
        openings = book(size, rule, purpose)
        order = self._rng.permutation(len(openings))
        return Arena(size, rule, [openings[number] for number in order], self._workers)


def _favourite(centre: Genome, rivals: Sequence[Genome], heats: Sequence[Match]) -> Genome:
    leads = [heat.evidence.interval(heat.score, HEAT_Z).low - 0.5 for heat in heats]
    return [centre, *rivals][int(np.argmax([0, *leads]))]
