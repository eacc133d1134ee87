"""Choosing a move in time, whether or not the search has finished loading."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Condition
from typing import TYPE_CHECKING, Any

from evo.board.rules import Rule
from evo.engine.choice import Choice
from evo.engine.game import ProtocolGame
from evo.engine.limits import Allowance
from evo.engine.reflex import reflex_move

if TYPE_CHECKING:
    from evo.engine.search import Search

# Loading a shared library stalls every thread, so a wait must end well before the deadline.
LONGEST_STALL_MS = 50
LONGEST_WAIT = 0.8  # of a move's time, which leaves some for the search
SECONDS_BETWEEN_STOPS = 0.002


def load_search(player: str, rule: Rule, on_found: Callable[[], None] = lambda: None) -> "Search":
    from evo.engine.search import Search

    return Search(player, rule, on_found)


class Thinker:
    """Loads and searches in a thread of its own, so that it can stop waiting for either."""

    def __init__(self, load: Callable[[Rule], "Search"]) -> None:
        self._load = load
        self._worker = ThreadPoolExecutor(1)
        self._rule = Rule.FREESTYLE
        self._search: Future[Search] = self._worker.submit(load, self._rule)
        self._news = Condition()
        self._hurries = 0

    def prepare(self, rule: Rule) -> None:
        if rule is not self._rule:
            self._search.cancel()
            self._rule, self._search = rule, self._worker.submit(self._load, rule)

    def new_game(self) -> None:
        if self._search.done():
            self._search.result().new_game()

    def hurry(self) -> None:
        """Answer at once, until each such call is matched by `relax`. Any thread may call this."""
        with self._news:
            self._hurries += 1
            self._news.notify()

    give_up = hurry  # for good, when no `relax` follows

    def relax(self) -> None:
        with self._news:
            self._hurries -= 1

    def choose(self, game: ProtocolGame, allowance: Allowance, count: int = 1) -> Choice:
        self.prepare(game.rule)
        if not self._search.done():
            reflex = reflex_move(game)
            patience = min(allowance.ms_left - LONGEST_STALL_MS, allowance.ms_left * LONGEST_WAIT)
            self._await(self._search, max(patience, 0) / 1000)
            if not self._search.done():
                return Choice(reflex, note="no search: still loading")
        search = self._search.result()
        choice = self._worker.submit(search.choose, game, allowance, count)
        self._await(choice)
        while not choice.done():
            search.stop()  # again and again, since it may have yet to begin
            wait([choice], SECONDS_BETWEEN_STOPS)
        return choice.result()

    def _await(self, work: Future[Any], seconds: float | None = None) -> None:
        """Wait until the work is done, the time is up or we are hurried."""
        work.add_done_callback(self._wake)
        with self._news:
            self._news.wait_for(lambda: work.done() or self._hurries > 0, seconds)

    def _wake(self, _: object) -> None:
        with self._news:
            self._news.notify()
