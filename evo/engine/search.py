"""A player behind the protocol. Importing this module is the slow part of starting."""

import math
from collections.abc import Callable

from evo.board.board import Board
from evo.board.points import parse_points
from evo.board.rules import DEFAULT_SIZE, Colour, Rule
from evo.engine.choice import Choice
from evo.engine.game import ProtocolGame
from evo.engine.limits import Allowance, now
from evo.engine.reflex import reflex_move
from evo.errors import SettingError
from evo.players.agent import Agent
from evo.players.chances import percent
from evo.players.engine_protocol import xy_of
from evo.players.player import Player, Thought
from evo.roster import ENGINE_PREFIX, player_named
from evo.search.budget import LIMITS, Budget

# Own and opposing stones whose searches call every kernel: a quiet position and a lost one.
REHEARSALS = (("h8", "i9"), ("a1 c1 e1 o15", "e8 f8 g8 h8"))
OVERRUN_MS = 1  # for each line, which is played out after the deadline


def engine_player(name: str, rule: Rule) -> Player:
    if name.strip().startswith(ENGINE_PREFIX):
        raise SettingError("pbrain-evo cannot keep the clock for another engine")
    return player_named(name, rule, Budget(ms=LIMITS["ms"]))


class Search:
    """One player under one rule, with everything loaded that a move could need."""

    def __init__(self, name: str, rule: Rule, on_found: Callable[[], None] = lambda: None) -> None:
        """`on_found` is called once the name has proved good, which is long before the end."""
        self.player = engine_player(name, rule)
        on_found()
        self._seat: tuple[int, Colour] | None = None
        for ours, theirs in REHEARSALS:
            stones = dict.fromkeys(parse_points(ours), True)
            stones |= dict.fromkeys(parse_points(theirs), False)
            self.choose(ProtocolGame(DEFAULT_SIZE, rule, stones), Allowance(now() + 1000, depth=2))
        self.new_game()

    def new_game(self) -> None:
        self._seat = None

    def stop(self, after_ms: float = -math.inf) -> None:
        """From another thread: end the search that is under way, if there is one."""
        if isinstance(self.player, Agent):
            self.player.stop(after_ms)

    def choose(
        self,
        game: ProtocolGame,
        allowance: Allowance,
        count: int = 0,
        tell: Callable[[str], None] | None = None,
    ) -> Choice:
        """The best move: for a game, or else in an analysis of `count` lines.

        Notes on the lines go to `tell` at each depth. The choice has any that came later.
        """
        board = Board.from_stones(game.stones(), game.own_colour, game.size, game.rule)
        if board.outcome is not None:
            return Choice(reflex_move(game), note="the game is over already")
        if self._seat != (board.size, board.to_move):
            self._seat = board.size, board.to_move
            self.player.start(board, len(board.moves))
        if count > 1:
            budget, soft_ms = _budget(self.player.budget, allowance.share(count, OVERRUN_MS)), None
        else:
            budget = _budget(self.player.budget, allowance)
            soft_ms = allowance.soft_deadline - now() if allowance.soft_deadline else None
        if isinstance(self.player, Agent):
            self.player.searcher.spare_memory = allowance.spare_memory
        told: list[str] = []

        def report(thought: Thought) -> None:
            assert tell is not None
            told[:] = self._notes(thought)
            for note in told:
                tell(note)

        best = self.player.think(
            board,
            budget,
            runners_up=max(count - 1, 0),
            soft_ms=soft_ms,
            in_game=count == 0,
            on_depth=report if tell else None,
        )
        notes = self._notes(best)
        return Choice(best.move, best.chance, "\n".join(notes) if notes != told else "")

    def _notes(self, best: Thought) -> list[str]:
        return [self._note(each) for each in (best, *best.runners_up) if each.chance is not None]

    def _note(self, thought: Thought) -> str:
        figures = f"depth {thought.depth} score {thought.score} nodes {thought.nodes}"
        line = " ".join(map(xy_of, thought.line))
        return f"{figures} chance {percent(thought.chance or 0)} line {line}"


def _budget(own: Budget, allowance: Allowance) -> Budget:
    if allowance.ms_left < 1:
        return Budget(depth=1, threads=1)
    return Budget(
        depth=_least("depth", own.depth, allowance.depth),
        nodes=_least("nodes", own.nodes, allowance.nodes),
        ms=_least("ms", own.ms, max(int(allowance.ms_left), 1)),
        threads=_least("threads", allowance.threads or own.threads or 1),
    )


def _least(limit: str, *amounts: int | None) -> int:
    return min(filter(None, (LIMITS[limit], *amounts)))
