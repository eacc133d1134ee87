"""Choosing a move in time, whether or not the search has finished loading."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Condition
from typing import TYPE_CHECKING, Any

from evo.board.rules import Rule
from evo.engine.choice import Choice
from evo.engine.game import ProtocolGame
from evo.engine.limits import Allowance
from evo.engine.reflex import reflex_move
from evo.players.engine_protocol import STILL_LOADING

if TYPE_CHECKING:
    from evo.engine.search import Search

# Loading a shared library stalls every thread, so a wait must end well before the deadline.
LONGEST_STALL_MS = 50
LONGEST_WAIT = 0.8  # of a move's time, which leaves some for the search
SECONDS_BETWEEN_STOPS = 0.002

log = logging.getLogger(__name__)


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
        self._amended: Allowance | None = None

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

    def retime(self, allowance: Allowance) -> None:
        """Give the move that is being chosen another deadline. Any thread may call this."""
        with self._news:
            self._amended = allowance
            self._news.notify()

    def choose(
        self,
        game: ProtocolGame,
        allowance: Allowance,
        count: int = 0,
        tell: Callable[[str], None] | None = None,
    ) -> Choice:
        """`tell` gets a note on each line at each depth, from another thread."""
        self.prepare(game.rule)
        self._amended = None
        if not self._search.done():
            reflex, is_due = reflex_move(game), False
            while not (is_due or self._search.done()):
                left = allowance.ms_left
                patience = max(min(left - LONGEST_STALL_MS, left * LONGEST_WAIT), 0)
                amended = self._await(self._search, patience / 1000)
                allowance, is_due = amended or allowance, amended is None
            if not self._search.done():
                log.warning(STILL_LOADING)
                return Choice(reflex)
        search = self._search.result()
        choice = self._worker.submit(search.choose, game, allowance, count, tell)
        seconds = None
        while amended := self._await(choice, seconds):
            search.stop(amended.ms_left)
            seconds = amended.ms_left / 1000
        while not choice.done():
            search.stop()  # again and again, since it may have yet to begin
            wait([choice], SECONDS_BETWEEN_STOPS)
        return choice.result()

    def _await(self, work: Future[Any], seconds: float | None) -> Allowance | None:
        """Wait until the work is done, the time is up, we are hurried, or a new allowance comes."""
        work.add_done_callback(self._wake)
        with self._news:
            self._news.wait_for(lambda: work.done() or self._hurries > 0 or self._amended, seconds)
            amended, self._amended = self._amended, None
        return amended

    def _wake(self, _: object) -> None:
        with self._news:
            self._news.notify()
