"""What became of each key in a game.

After every move we ask what key the mover now threatens, and after the reply whether it is still
there. If it is, the maker's next move uses it or lets it go.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from evo.board.board import Board
from evo.board.points import Point
from evo.board.rules import Colour
from evo.testbed.finder import KeyFinder
from evo.testbed.keys import Key, Kind


class Fate(StrEnum):
    USED = "used"
    BLOCKED = "blocked"  # the reply left no key of this kind or a simpler one
    MISSED = "missed"  # the maker's move used no key
    BYPASSED = "bypassed"  # the maker used a key of another kind
    UNSETTLED = "unsettled"  # the game ended first, or the search could not tell


class Occurrence(NamedTuple):
    move: int  # the stones on the board when the key stood
    maker: Colour
    key: Key
    fate: Fate
    threatened: bool = False  # the opponent had a move against it
    stage: bool = False  # it is a later step of a win that was under way


@dataclass
class _Side:
    threat: Occurrence | None = None  # still waiting for the opponent's answer
    is_winning: bool = False  # its last move used a key
    is_harmless: bool = False  # it had no key after its last move, so it has none after the reply

    @property
    def has_long_win(self) -> bool:
        """Might it hold a win that lies at the edge of the search's sight?"""
        is_long = self.threat is not None and self.threat.key.kind is Kind.WIN_BY_THREES
        return is_long or self.is_winning


def follow_keys(board: Board, moves: Iterable[Point], nodes: int) -> list[Occurrence]:
    """The keys that occur as `moves` are played from `board`, in order."""
    tracker = _Tracker(KeyFinder(board, nodes))
    for point in moves:
        tracker.play(point)
    waiting = [side.threat for side in tracker.sides if side.threat]
    return sorted(tracker.settled + waiting, key=lambda occurrence: occurrence.move)


class _Tracker:
    def __init__(self, finder: KeyFinder) -> None:
        self.finder = finder
        self.sides = _Side(), _Side()
        self.settled: list[Occurrence] = []

    def play(self, point: Point) -> None:
        finder, mover = self.finder, self.finder.board.to_move
        side = self.sides[mover]
        if side.threat and side.threat.key.kind is Kind.OPEN_FOUR:
            self._judge_open_four(side, side.threat, point)
        elif not side.is_harmless:
            key = finder.simplest_key(mover, side.has_long_win)
            # A four only puts a key off: what counts is whether it outlasts the forced answer.
            if key or not finder.five_points(mover.other):
                self._judge_answer(side, key)
                side.is_winning = key is not None and self._judge_move(side, key, point)
                side.threat = None
        finder.play(point)
        if finder.board.outcome is None:
            self._look_for_threat(side, mover)

    def _judge_open_four(self, side: _Side, threat: Occurrence, point: Point) -> None:
        """A stone on one end leaves a plain four, which wins all the same."""
        if point in self.finder.five_points(threat.maker):
            threat = threat._replace(key=threat.key._replace(point=point), fate=Fate.USED)
        else:
            threat = threat._replace(fate=Fate.MISSED)
        self.settled.append(threat._replace(threatened=True))
        side.threat, side.is_winning = None, False

    def _judge_answer(self, side: _Side, key: Key | None) -> None:
        """Count the waiting threat as blocked, unless `key` carries it on."""
        if side.threat and (key is None or key.kind > side.threat.key.kind):
            self.settled.append(side.threat._replace(fate=Fate.BLOCKED, threatened=True))
            side.threat = None

    def _judge_move(self, side: _Side, key: Key, point: Point) -> bool:
        """Settle a key that its maker could use now, and say if the move keeps up the win."""
        board = self.finder.board
        seen = Occurrence(len(board.moves), board.to_move, key, Fate.USED, stage=side.is_winning)
        held = seen._replace(move=side.threat.move, threatened=True) if side.threat else seen
        used = key if point == key.point else self.finder.key_used_by(point)
        if used is None:
            # A long win may well have another way in, which is too deep to prove.
            is_in_doubt = key.kind is Kind.WIN_BY_THREES and self.finder.gave_up
            self.settled.append(held._replace(fate=Fate.UNSETTLED if is_in_doubt else Fate.MISSED))
        elif used.kind is key.kind:
            self.settled.append(held._replace(key=used))
        else:
            self.settled += [held._replace(fate=Fate.BYPASSED), seen._replace(key=used)]
        return used is not None

    def _look_for_threat(self, side: _Side, mover: Colour) -> None:
        side.is_harmless = False
        fives = len(self.finder.five_points(mover))
        if fives == 1 or (side.is_winning and not fives):
            return
        key = self.finder.simplest_key(mover, side.has_long_win)
        self._judge_answer(side, key)
        if key is None:
            side.is_harmless = True
        elif side.threat is None or fives:
            stones = len(self.finder.board.moves)
            side.threat = Occurrence(stones, mover, key, Fate.UNSETTLED, stage=side.is_winning)
