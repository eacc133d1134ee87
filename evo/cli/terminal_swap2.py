"""`evo-gomoku play --swap2`: the game begins with a bargain over the colours."""

import random
from dataclasses import replace
from functools import cached_property

from evo.board.diagram import STONES
from evo.board.points import Point, point_name
from evo.board.rules import Colour
from evo.cli.terminal_game import PERSON, TerminalGame
from evo.errors import IllegalMoveError
from evo.players.agent import Agent, agents_answer
from evo.players.swap2 import COUNTER_OFFER, OFFER
from evo.records.bargain import Bargain
from evo.records.record import Record
from evo.report.untrusted import one_line

ADD = "add"


class Swap2Game(TerminalGame):
    """Until the colours are settled, `colour` is the person's seat, and Black is the first."""

    is_bargaining = True
    _stones_due = OFFER
    _comment = "Swap2: unfinished."

    def _greeting(self) -> str:
        name = one_line(self.opponent.name)
        opener = "You place" if self.colour is Colour.BLACK else f"{name} places"
        return f"Swap2 against {name}, {self.board.rule}. {opener} three stones: X, O, X."

    def _prompt(self) -> str:
        if not self.is_bargaining:
            return super()._prompt()
        if not self._is_choice_due:
            return (
                f"stone {len(self.board.moves) + 1} of {self._stones_due}, {self.board.to_move}> "
            )
        return "take black or white, or add two stones> " if self._may_add else "black or white> "

    def record(self) -> Record:
        offered = min(self._stones_due, len(self.board.moves))
        return replace(super().record(), comment=self._comment, opening=offered)

    def _obey(self, line: str) -> None:
        word = line.lower().removeprefix("take").strip()
        if not (self.is_bargaining and self._is_choice_due):
            super()._obey(line)
        elif word in ("black", "white"):
            self._settle(Colour[word.upper()])
            self._go_on(is_new_line=True)
        elif word.startswith(ADD) and self._may_add:
            self._stones_due = COUNTER_OFFER
        else:
            super()._obey(line)

    def _move(self, typed: Point) -> None:
        if self.is_bargaining and self._is_choice_due:
            words = f"black, white or {ADD}" if self._may_add else "black or white"
            raise IllegalMoveError(f"before {point_name(typed)} or any other move, type {words}")
        super()._move(typed)

    def _undo(self) -> None:
        """What the opponent has answered stands."""
        count = len(self.board.moves)
        if not self.is_bargaining:
            if count <= self._stones_due + (self.colour is Colour.BLACK):
                raise IllegalMoveError("you have no move to take back since the opening")
            super()._undo()
        elif self._is_choice_due or not count:
            raise IllegalMoveError("you have no stone to take back")
        elif count == OFFER:
            self._stones_due = OFFER
        else:
            self.board.undo()
            self._show({})

    def _hint(self) -> None:
        if not self.is_bargaining:
            super()._hint()
            return
        stones, takes = agents_answer(self.adviser, self.board, self._rng)
        print(
            f"Take {takes}." if takes is not None else f"Add {' '.join(self.view.names(stones))}."
        )

    def _go_on(self, is_new_line: bool = False) -> None:
        if self.is_bargaining and self._seat_due is not self.colour:
            self._let_opponent_bargain()
            is_new_line = True
        if self.is_bargaining:
            self._show({})
        else:
            super()._go_on(is_new_line)

    def _let_opponent_bargain(self) -> None:
        """A player that cannot weigh a position is advised by the champion."""
        agent = self.opponent if isinstance(self.opponent, Agent) else self.adviser
        stones, takes = agents_answer(agent, self.board, self._rng)
        if takes is not None:
            self._settle(takes)
            return
        for point in stones:
            self.board.play(point)
        self._stones_due = len(self.board.moves)
        print(f"{one_line(self.opponent.name)} places", *self.view.names(stones))

    def _settle(self, taken: Colour) -> None:
        """The seat that is due takes this colour."""
        names = {self.colour: PERSON, self.colour.other: self.opponent.name}
        first, second = names[Colour.BLACK], names[Colour.WHITE]
        self._comment = Bargain(not self._may_add, taken).comment(first, second)
        self.colour = taken if self._seat_due is self.colour else taken.other
        self.is_bargaining = False
        print(f"You are {self.colour} ({STONES[self.colour]}).")

    @property
    def _is_choice_due(self) -> bool:
        return len(self.board.moves) == self._stones_due

    @property
    def _may_add(self) -> bool:
        return self._stones_due == OFFER

    @property
    def _seat_due(self) -> Colour:
        return Colour.WHITE if OFFER <= len(self.board.moves) < COUNTER_OFFER else Colour.BLACK

    @cached_property
    def _rng(self) -> random.Random:
        return random.Random(self.seed)
