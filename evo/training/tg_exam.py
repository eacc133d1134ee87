"""Measuring a run's champions and centres against every level of the TG bot."""

from collections.abc import Sequence

from evo.arena.matches import Fixture, Match
from evo.genome.genome import Genome
from evo.players.agent import Agent
from evo.players.tg import LEVELS, TgBot
from evo.runs.history import Row
from evo.runs.ratings import FULL_DEPTH, SMALLEST_DEPTH, TgScore
from evo.search.budget import Budget

WORK_SHARE = 128  # the centre's exam may do one part of work for this many of training
WORK_PER_GAME = 480  # in nodes a move, for one more game at each level
FEWEST_GAMES = 24

Exam = dict[tuple[int, int], Fixture]  # by the agent's depth and the bot's level


def champions_exam(champion: Genome, games: int) -> Exam:
    return _exam(champion, FULL_DEPTH, games)


def centres_exam(centre: Genome, work: int, most_games: int) -> Exam:
    """What `work` of training pays for. Full depth is slow and soon always wins, so gets few."""
    games = min(max(work // WORK_SHARE // WORK_PER_GAME, FEWEST_GAMES), most_games)
    pairs = {SMALLEST_DEPTH: games // 2, FULL_DEPTH: max(min(games, FEWEST_GAMES) // 4, 1)}
    return {
        paper: fixture
        for depth, count in pairs.items()
        for paper, fixture in _exam(centre, depth, 2 * count).items()
    }


def scores_of(exam: Exam, matches: Sequence[Match]) -> list[TgScore]:
    return [TgScore.of(*paper, match) for paper, match in zip(exam, matches, strict=True)]


def history_columns(scores: Sequence[TgScore]) -> Row:
    """A champion's scores, which all come from the same number of games."""
    return {"tg_games": scores[0].games} | {
        f"tg{each.level}{part}": figure
        for each in scores
        for part, figure in (("", each.score), ("_low", each.low), ("_high", each.high))
    }


def _exam(genome: Genome, depth: int, games: int) -> Exam:
    agent = Agent(genome, Budget(depth=depth))
    return {(depth, level): Fixture(agent, TgBot(level), games) for level in LEVELS}
