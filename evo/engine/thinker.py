"""Choosing a move in time, whether or not the search has finished loading."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any

from evo.board.rules import Rule
from evo.engine.choice import Choice
from evo.engine.game import Game
from evo.engine.limits import Allowance
from evo.engine.reflex import reflex_move

if TYPE_CHECKING:
    from evo.engine.search import Search

# Loading a shared library stalls every thread, so a wait must end well before the deadline.
LONGEST_STALL_MS = 50
LONGEST_WAIT = 0.8  # of a move's time, which leaves some for the search


def load_search(player: str, rule: Rule) -> "Search":
    from evo.engine.search import Search

    return Search(player, rule)


class Thinker:
    """Loads and searches in a thread of its own, so that it can stop waiting for either."""

    def __init__(self, load: Callable[[Rule], "Search"]) -> None:
        self._load = load
        self._worker = ThreadPoolExecutor(1)
        self._rule = Rule.FREESTYLE
        self._search: Future[Search] = self._worker.submit(load, self._rule)
        self._given_up: Future[None] = Future()

    def prepare(self, rule: Rule) -> None:
        if rule is not self._rule:
            self._search.cancel()
            self._rule, self._search = rule, self._worker.submit(self._load, rule)

    def new_game(self) -> None:
        if self._search.done():
            self._search.result().new_game()

    def give_up(self) -> None:
        """From now on answer without searching. Any thread may call this."""
        self._given_up.set_result(None)

    def choose(self, game: Game, allowance: Allowance) -> Choice:
        self.prepare(game.rule)
        if not self._search.done():
            reflex = reflex_move(game)
            patience = min(allowance.ms_left - LONGEST_STALL_MS, allowance.ms_left * LONGEST_WAIT)
            if not self._finishes(self._search, max(patience, 0) / 1000):
                return Choice(reflex, note="no search: still loading")
        choice = self._worker.submit(self._search.result().choose, game, allowance)
        if not self._finishes(choice):
            return Choice(reflex_move(game), note="no search: told to end")
        return choice.result()

    def _finishes(self, work: Future[Any], seconds: float | None = None) -> bool:
        return work in wait([work, self._given_up], seconds, FIRST_COMPLETED).done
