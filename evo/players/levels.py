"""Sparring partners: one genome, which searches less and overlooks more the lower its level."""

import random
from typing import NamedTuple

from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import NO_POINT, Point, coordinates
from evo.board.threats import find_threat
from evo.genome.genome import Genome
from evo.players.agent import Agent
from evo.players.player import Player
from evo.search.budget import Budget
from evo.search.searcher import SearchResult
from evo.search.solver import GLANCE, Prover


class Skill(NamedTuple):
    nodes: int  # at most, for a move
    oversight: float  # each older stone's chance of going unnoticed, at each turn
    resigns: bool = False


SKILLS = {
    "level1": Skill(10, 0.72),
    "level2": Skill(10, 0.51),
    "level3": Skill(10, 0.32),
    "level4": Skill(40, 0.135),
    "level5": Skill(120, 0.045),
    "level6": Skill(280, 0.014),
    "level7": Skill(600, 0, resigns=True),
    "level8": Skill(2_200, 0, resigns=True),
    "level9": Skill(7_500, 0, resigns=True),
    "level10": Skill(26_000, 0, resigns=True),
}

FRESH_STONES = 2  # each side's last move is never overlooked
OPENING_STONES = 8  # until there are so many, any of the best few moves will do
OPENING_CHOICES = 3
OPENING_MARGIN = 40  # by which such a move may score less than the best
REACH = 2  # of a move from the nearest stone; every threat and every defence lies within it
HOPELESS_PLIES = 6  # a longer win is left for the opponent to find


class Level(Player):
    """Its move depends on the seed and the position alone."""

    def __init__(self, name: str, genome: Genome) -> None:
        self.name = name
        self.skill = SKILLS[name]
        self.genome = genome
        self.is_lost = False  # as of its last move
        self._seed = 0
        self._agent: Agent | None = None

    @property
    def is_slow(self) -> bool:
        return self.skill.resigns

    def start(self, board: Board, seed: int) -> None:
        self._seed, self.is_lost = seed, False

    def move(self, board: Board) -> Point:
        rng = random.Random(f"{self._seed} {[int(point) for point in board.moves]}")
        unnoticed = self._unnoticed(board, rng)
        thought = self._choose(_without(board, unnoticed), rng)
        while unnoticed and (
            thought.move in unnoticed or board.is_forbidden(thought.move, board.to_move)
        ):
            # Reaching for the point shows what is wrong with it.
            unnoticed = unnoticed - {thought.move} if thought.move in unnoticed else set()
            thought = self._choose(_without(board, unnoticed), rng)
        self.score = thought.score
        sees_the_end = -HOPELESS_PLIES <= (thought.plies_to_five or 0) < 0
        self.is_lost = self.skill.resigns and sees_the_end and _is_proved_lost(board)
        return _brought_near(thought.move, board, rng)

    def warm_up(self, board: Board) -> None:
        Agent(self.genome).warm_up(board)
        if self.skill.resigns:
            _is_proved_lost(board)

    def close(self) -> None:
        self._agent = None

    def _unnoticed(self, board: Board, rng: random.Random) -> set[Point]:
        if not self.skill.oversight or board.outcome or _is_five_at_hand(board):
            return set()
        older = board.moves[:-FRESH_STONES]
        return {point for point in older if rng.random() < self.skill.oversight}

    def _choose(self, board: Board, rng: random.Random) -> SearchResult:
        """A budget that varies keeps even the levels that overlook nothing from repeating."""
        self._agent = self._agent or Agent(self.genome, Budget(nodes=self.skill.nodes))
        searcher = self._agent.searcher
        count = OPENING_CHOICES if len(board.moves) < OPENING_STONES else 1
        nodes = rng.randint(self.skill.nodes // 2, self.skill.nodes)
        searcher.forget()
        searcher.budget = Budget(nodes=nodes // count)
        best, *others = searcher.best_moves(board, count)
        floor = best.score - OPENING_MARGIN
        return rng.choice(
            [best, *(other for other in others if not best.plies_to_five and other.score >= floor)]
        )


def would_resign(player: Player) -> bool:
    """Whether it would rather give up than play the move that it has just chosen."""
    return isinstance(player, Level) and player.is_lost


def _without(board: Board, unnoticed: set[Point]) -> Board:
    """The board as it looks to someone who overlooks these stones."""
    if not unnoticed:
        return board
    stones = [stone for stone in board.stones() if stone[0] not in unnoticed]
    seen = Board.from_stones(stones, board.to_move, board.size, board.rule)
    # Part of an overline can look like a five, or like a four that would win.
    return board if seen.outcome or _is_five_at_hand(seen) else seen


def _brought_near(point: Point, board: Board, rng: random.Random) -> Point:
    """A search may wander off from a lone stone or a lost game, where a person stays close."""
    if not board.moves or any(_distance(point, stone) <= REACH for stone in board.moves):
        return point
    others = board.allowed_points() or [point]
    return min(others, key=lambda other: (_distance(other, board.moves[-1]), rng.random()))


def _distance(one: Point, other: Point) -> int:
    return max(abs(a - b) for a, b in zip(coordinates(one), coordinates(other), strict=True))


def _is_five_at_hand(board: Board) -> bool:
    board.refresh()
    five = int(Threat.FIVE)  # numba is slow to take an enum from Python
    return any(find_threat(board.position, colour, five) != NO_POINT for colour in (0, 1))


def _is_proved_lost(board: Board) -> bool:
    prover = Prover()
    prover.allow(GLANCE)
    prover.aim(board, board.to_move.other, GLANCE, GLANCE)
    return prover.is_won(board)
