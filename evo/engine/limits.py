"""The manager's limits, and how much of the clock a move may use. Times are in milliseconds."""

import time
from dataclasses import dataclass, replace
from typing import Self

from evo.players.engine_protocol import UNLIMITED_TIME
from evo.search.budget import LIMITS

DEFAULT_TURN = 5000  # when the manager sets no limit of any kind

# Kept back from a turn's limit, for the pipes and the operating system's scheduler.
LEAST_MARGIN, MARGIN_SHARE, GREATEST_MARGIN = 15, 1 / 40, 250

# Kept back from the game's clock: enough to fill the board with the quickest moves.
RESERVE, RESERVE_PER_MOVE = 100, 3
USUAL_SHARE, GREATEST_SHARE = 1 / 25, 1 / 8  # of the rest, for one move


def now() -> float:
    return time.perf_counter() * 1000


@dataclass(frozen=True)
class Allowance:
    """What one move may use. Past `soft_deadline` a search stops once its choice holds steady."""

    deadline: float
    soft_deadline: float | None = None
    depth: int | None = None
    nodes: int | None = None
    threads: int | None = None
    spare_memory: int | None = None  # in bytes, for a larger transposition table

    @property
    def ms_left(self) -> float:
        return max(self.deadline - now(), 0)

    def share(self, parts: int, overrun: float = 0) -> Self:
        """The allowance for one of so many searches or lines, if each ends `overrun` ms late."""
        ending = (self.soft_deadline or self.deadline) - parts * overrun
        return replace(self, deadline=now() + (ending - now()) / parts, soft_deadline=None)


@dataclass
class Limits:
    """The fields are named after the INFO keys that set them."""

    timeout_turn: int | None = None
    timeout_match: int = 0
    time_left: int | None = None
    max_depth: int = 0
    max_node: int = 0
    thread_num: int = 0
    spare_memory: int | None = None  # of `max_memory`
    _spent: float = 0  # since the game began, or since the manager last gave `time_left`

    KEYS = ("timeout_turn", "timeout_match", "time_left", "max_depth", "max_node", "thread_num")

    def set(self, key: str, value: int) -> None:
        setattr(self, key, value if key == "time_left" else max(value, 0))
        if key == "time_left":
            self._spent = 0

    def new_game(self) -> None:
        if self._spent:  # otherwise `time_left` was sent ahead, for this game
            self.time_left, self._spent = None, 0

    def charge(self, ms: float) -> None:
        self._spent += ms

    def allowance(self, asked_at: float, empty_points: int) -> Allowance:
        clock = self._clock()
        turn = self.timeout_turn
        if turn is None:
            is_limited = clock is not None or self.max_depth or self.max_node
            turn = LIMITS["ms"] if is_limited else DEFAULT_TURN
        turn = min(turn, LIMITS["ms"])
        longest = turn - min(LEAST_MARGIN + turn * MARGIN_SHARE, GREATEST_MARGIN)
        soft_deadline = None
        if clock is not None:
            spare = max(clock - RESERVE - RESERVE_PER_MOVE * empty_points / 2, 0)
            longest = min(longest, spare * GREATEST_SHARE)
            if spare * USUAL_SHARE < longest:
                soft_deadline = asked_at + spare * USUAL_SHARE
        deadline = asked_at + max(longest, 0)
        depth, nodes, threads = (
            each or None for each in (self.max_depth, self.max_node, self.thread_num)
        )
        return Allowance(deadline, soft_deadline, depth, nodes, threads, self.spare_memory)

    def _clock(self) -> float | None:
        """What is left of the game's time, if that is limited."""
        left = self.time_left if self.time_left is not None else self.timeout_match or None
        return None if left is None or left >= UNLIMITED_TIME else left - self._spent
