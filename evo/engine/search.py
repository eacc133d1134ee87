"""A player behind the protocol. Importing this module is the slow part of starting."""

from evo.board.board import Board
from evo.board.points import parse_points
from evo.board.rules import DEFAULT_SIZE, Colour, Rule
from evo.engine.choice import Choice
from evo.engine.game import Game
from evo.engine.limits import Allowance, now
from evo.engine.reflex import reflex_move
from evo.errors import SettingError
from evo.players.agent import Agent
from evo.roster import ENGINE_PREFIX, player_named
from evo.search.budget import LIMITS, Budget

# Own and opposing stones whose searches call every kernel: a quiet position and a lost one.
REHEARSALS = (("h8", "i9"), ("a1 c1 e1 o15", "e8 f8 g8 h8"))


class Search:
    """One player under one rule, with everything loaded that a move could need."""

    def __init__(self, name: str, rule: Rule) -> None:
        if name.strip().startswith(ENGINE_PREFIX):
            raise SettingError("pbrain-evo cannot keep the clock for another engine")
        self.player = player_named(name, rule, Budget(ms=LIMITS["ms"]))
        self._seat: tuple[int, Colour] | None = None
        for ours, theirs in REHEARSALS:
            stones = dict.fromkeys(parse_points(ours), True)
            stones |= dict.fromkeys(parse_points(theirs), False)
            self.choose(Game(DEFAULT_SIZE, rule, stones), Allowance(now() + 1000, depth=2))
        self.new_game()

    def new_game(self) -> None:
        self._seat = None

    def choose(self, game: Game, allowance: Allowance) -> Choice:
        board = Board.from_stones(game.stones(), game.own_colour, game.size, game.rule)
        if board.outcome is not None:
            return Choice(reflex_move(game), note="the game is over already")
        if self._seat != (board.size, board.to_move):
            self._seat = board.size, board.to_move
            self.player.start(board, len(board.moves))
        if not isinstance(self.player, Agent):
            return Choice(self.player.move(board))
        own = self.player.budget
        budget = Budget(
            depth=_least("depth", own.depth, allowance.depth),
            nodes=_least("nodes", own.nodes, allowance.nodes),
            ms=_least("ms", own.ms, max(int(allowance.ms_left), 1)),
        )
        if allowance.ms_left < 1:
            budget = Budget(depth=1)
        soft_ms = allowance.soft_deadline - now() if allowance.soft_deadline else None
        thought = self.player.searcher.think(board, budget, soft_ms)
        note = f"depth {thought.depth} score {thought.score} nodes {thought.nodes}"
        return Choice(thought.move, thought.score, note)


def _least(limit: str, *amounts: int | None) -> int:
    return min(filter(None, (LIMITS[limit], *amounts)))
