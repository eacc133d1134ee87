"""Weighing a position: the solver first, and an agent's search where that proves nothing."""

import math
import time
from typing import NamedTuple

from evo.board.board import Board
from evo.board.points import Point, point_at
from evo.errors import SettingError
from evo.players.agent import Agent
from evo.players.player import Player
from evo.search.budget import Budget
from evo.search.solver import GLANCE, PROOF_ENTRIES, Prover, solve

DEFAULT_BUDGET = Budget(nodes=100_000)  # nodes, unlike time, give the same review anywhere
PROOF_SHARE = 0.2  # of a search's budget, for each proof
SECOND_EFFORT = 8  # times as much, where a verdict hangs on it
SECOND_LOOKS = 10  # in one game, which bounds its time however many blunders it has


class Outlook(NamedTuple):
    """How a position stands for the side to move."""

    chance: float
    line: tuple[Point, ...] = ()  # empty once the game is over
    is_proved_win: bool = False

    def after(self, point: Point) -> "Outlook":
        """The same, as it looks to the side that plays `point` to get there."""
        return Outlook(1 - self.chance, (point, *self.line))


class Analyst:
    """It keeps its outlooks, so it serves for one game."""

    def __init__(self, player: Player, budget: Budget | None = None) -> None:
        if not isinstance(player, Agent):
            raise SettingError(
                f"{player.name} cannot review; choose an agent, such as champion or a run"
            )
        self.name = player.name
        # The caller's agent is left alone.
        self._agent = Agent(player.genome, budget or player.budget, threads=player.budget.threads)
        self._outlooks: dict[tuple[Point, ...], Outlook] = {}
        self._looks_left = SECOND_LOOKS

    def start(self, board: Board) -> None:
        """Loading the kernels must not use up the first position's time."""
        solve(Board(), ms=1)
        self._agent.start(board, 0)
        self._agent.think(Board(board.size, board.rule, [point_at(0, 0)]), Budget(depth=1))

    def outlook(self, board: Board) -> Outlook:
        if (moves := tuple(board.moves)) not in self._outlooks:
            self._outlooks[moves] = self._weigh(board)
        return self._outlooks[moves]

    def outlook_with(self, board: Board, point: Point) -> Outlook:
        """For the side to move, if it plays there."""
        return self.outlook(_after(board, point)).after(point)

    def look_again(self, board: Board, option: Outlook) -> Outlook:
        """Weigh the move at the head of this line with more effort, while there is any to spare."""
        if not self._looks_left or option.chance in (0, 1):
            return option
        self._looks_left -= 1
        return self._weigh(_after(board, option.line[0]), SECOND_EFFORT).after(option.line[0])

    def revise(self, board: Board, outlook: Outlook) -> None:
        self._outlooks[tuple(board.moves)] = outlook

    def candidates(self, board: Board, count: int) -> list[Point]:
        best = self._agent.think(board, runners_up=count - 1)
        return [thought.move for thought in (best, *best.runners_up)]

    def wins_with(self, board: Board, point: Point) -> bool | None:
        """Does the solver beat every reply to this move? None if it cannot tell in time."""
        after = _after(board, point)
        if after.outcome:
            return after.outcome.score_for(board.to_move) == 1
        return self._is_lost(after, SECOND_EFFORT)

    def plies_left_with(self, board: Board, point: Point) -> float:
        """How long a decided game goes on after this move; for ever, if the search cannot see."""
        after = _after(board, point)
        return 0 if after.outcome else abs(self._agent.think(after).plies_to_five or math.inf)

    def _weigh(self, board: Board, effort: int = 1) -> Outlook:
        if board.outcome is not None:
            return Outlook(board.outcome.score_for(board.to_move))
        if win := self._winning_line(board, effort):
            return Outlook(1, win, is_proved_win=True)
        thought = self._agent.think(board, self._agent.budget.times(effort))
        chance = 0.5 if thought.chance is None else thought.chance  # an empty board has none
        if chance == 1 and (win := self._winning_line(board, SECOND_EFFORT)):
            return Outlook(1, win, is_proved_win=True)
        if thought.plies_to_five:
            return Outlook(chance, thought.line)
        return Outlook(0 if self._is_lost(board) else chance, thought.line)

    def _is_lost(self, board: Board, effort: int = 1) -> bool | None:
        prover, entries = self._prover(effort)
        prover.aim(board, board.to_move.other, entries, entries)
        return prover.is_won(board) or (None if prover.gave_up else False)

    def _winning_line(self, board: Board, effort: int = 1) -> tuple[Point, ...]:
        prover, entries = self._prover(effort)
        if not (line := prover.shortest_fours(board, entries)):
            prover, entries = self._prover(effort)
            prover.aim(board, board.to_move, entries, entries)
            line = prover.winning_line(board)
        return tuple(point for point, _ in line)

    def _prover(self, effort: int) -> tuple[Prover, int]:
        """With its allowance running, and a size for its tables."""
        budget, share = self._agent.budget, effort * PROOF_SHARE
        nodes = max(int(share * budget.likely_nodes), effort * GLANCE)
        seconds = share * budget.ms / 1000 if budget.ms else math.inf
        prover = Prover()
        prover.allow(nodes, time.perf_counter() + seconds)
        return prover, min(1 << nodes.bit_length(), PROOF_ENTRIES)


def _after(board: Board, point: Point) -> Board:
    after = board.copy()
    after.play(point)
    return after
