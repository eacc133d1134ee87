"""The protocol's state machine: lines in, replies out."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from evo.board.rules import check_size
from evo.engine import yixin
from evo.engine.game import ProtocolGame
from evo.engine.limits import Allowance, now
from evo.engine.reflex import forbidden_points
from evo.engine.settings import ManagerSettings
from evo.engine.swap2 import answer_swap2
from evo.engine.thinker import Thinker
from evo.errors import EvoError, IllegalMoveError, NotationError, SettingError
from evo.players.engine_protocol import parse_number, parse_xy, quoted, split_command, xy_of

ABOUT = 'name="evo-gomoku", version="0.2.0"'  # a test keeps it equal to the package's
OWNERS = {"1": True, "2": False}
STOPS = ("STOP", "YXSTOP")
MOST_BEST_MOVES = 32


@dataclass
class Listing:
    """The lines between a command such as BOARD and its DONE, and what is to answer them."""

    answer: Callable[[list[str]], str | None] = lambda _: None
    lines: list[str] = field(default_factory=list)


class Session:
    """A command that is refused leaves the board as it was."""

    def __init__(self, thinker: Thinker, say: Callable[[str], None]) -> None:
        self._thinker = thinker
        self._say = say
        self._settings = ManagerSettings(self._tell)
        self._game: ProtocolGame | None = None
        self._game_in_thought: ProtocolGame | None = None
        self._listing: Listing | None = None
        self._asked_at = self._moved_at = -math.inf
        self._commands: dict[str, Callable[[str], str | None]] = {
            "START": self._start,
            "RECTSTART": self._start,
            "RESTART": lambda _: self._start(str(self._copy_of_game().size)),
            "BEGIN": lambda _: self._move(self._copy_of_game()),
            "TURN": self._turn,
            "PLAY": self._play,
            "TAKEBACK": self._takeback,
            "BOARD": lambda _: self._listen(Listing(self._board)),
            "SWAP2BOARD": lambda _: self._listen(Listing(self._swap2board)),
            "ABOUT": lambda _: ABOUT,
            "YXSHOWINFO": self._yxshowinfo,
            "YXBOARD": lambda _: self._listen(Listing(self._yxboard)),
            "YXSHOWFORBID": lambda _: yixin.forbid_line(forbidden_points(self._copy_of_game())),
            "YXNBEST": self._yxnbest,
            "YXHASHCLEAR": lambda _: self._thinker.new_game(),
        }

    def foresee(self, line: str) -> None:
        """Call this as a line arrives, from the thread that reads: some cannot wait their turn."""
        word, rest = split_command(line)
        if word in STOPS:
            self._thinker.hurry()
        elif word == "INFO" and (game := self._game_in_thought):
            if limits := self._settings.limits_after(rest):
                self._thinker.retime(limits.allowance(self._asked_at, game.empty_count))
        elif word:
            self._game_in_thought = None  # any INFO after this is meant for a later move

    def handle(self, line: str, arrived_at: float) -> None:
        try:
            reply = self._reply(line, arrived_at)
        except EvoError as error:
            reply = f"ERROR {error}"
        if reply:
            self._say(reply)

    def _reply(self, line: str, arrived_at: float) -> str | None:
        word, rest = split_command(line)
        if word == "INFO":
            self._settings.set(rest)
            self._thinker.prepare(self._settings.rule)
        elif word in STOPS:
            self._thinker.relax()  # every move that was asked for before it has been made
        elif word in self._commands:
            self._listing = None
            self._asked_at = max(arrived_at, self._moved_at)  # a script may run ahead of us
            return self._commands[word](rest)
        elif word.startswith(yixin.PREFIX):
            self._listen(Listing())  # several are followed by points, or by a file's name
            return None if yixin.ROUTINE.fullmatch(word) else f"UNKNOWN command {quoted(word)}"
        elif word and self._listing is None:
            return f"UNKNOWN command {quoted(word)}"
        elif word == "DONE" and self._listing:
            listing, self._listing = self._listing, None
            return listing.answer(listing.lines)
        elif word and self._listing and self._game:
            self._listing.lines.append(line)
            del self._listing.lines[self._game.size**2 + 1 :]  # one too many causes the error
        return None

    def _tell(self, note: str) -> None:
        self._say(f"MESSAGE {note}")

    def _listen(self, listing: Listing) -> None:
        self._listing = listing

    def _start(self, text: str) -> str:
        sides = text.replace(",", " ").split(maxsplit=1) or [""]
        size, *others = {parse_number(side, "the size") for side in sides}
        if others:
            raise SettingError("the board must be square")
        check_size(size)
        self._settings.report()
        self._game = ProtocolGame(size)
        self._settings.limits.new_game()
        self._thinker.new_game()
        return "OK"

    def _turn(self, text: str) -> str:
        game = self._copy_of_game()
        game.put(parse_xy(text, game.size), is_own=False)
        return self._move(game)

    def _play(self, text: str) -> str:
        game = self._copy_of_game()
        point = parse_xy(text, game.size)
        game.put(point, is_own=True)
        self._game = game
        return xy_of(point)

    def _takeback(self, text: str) -> str:
        game = self._copy_of_game()
        game.take_back(parse_xy(text, game.size))
        self._game = game
        return "OK"

    def _board(self, lines: list[str]) -> str:
        return self._move(self._listed_game(lines))

    def _swap2board(self, lines: list[str]) -> str:
        game = replace(self._copy_of_game(), is_own={})
        for line in lines:
            game.put(parse_xy(line, game.size), is_own=True)
        reply = answer_swap2(game, self._thinker, self._allowance(game))
        self._finish_turn(game)
        return reply

    def _yxshowinfo(self, _: str) -> str:
        self._settings.is_yixin = True
        return yixin.threads_line()

    def _yxboard(self, lines: list[str]) -> None:
        self._game = self._listed_game(lines)

    def _yxnbest(self, text: str) -> str:
        count = parse_number(text, "YXNBEST")
        return self._move(self._copy_of_game(), min(max(count, 1), MOST_BEST_MOVES))

    def _listed_game(self, lines: list[str]) -> ProtocolGame:
        game = replace(self._copy_of_game(), is_own={})
        for line in lines:
            place, _, owner = line.rpartition(",")
            if owner.strip() not in OWNERS or "," not in place:
                raise NotationError(f"{quoted(line)} is not x,y,1 or x,y,2")
            game.put(parse_xy(place, game.size), OWNERS[owner.strip()])
        return game

    def _move(self, game: ProtocolGame, count: int = 0) -> str:
        """Play the best move: as in a game, or after an analysis of `count` lines."""
        if not game.empty_count:
            raise IllegalMoveError("the board is full")
        allowance, self._game_in_thought = self._allowance(game), game
        try:
            move, _, note = self._thinker.choose(game, allowance, count, self._tell)
        finally:
            self._game_in_thought = None
        game.put(move, is_own=True)
        self._finish_turn(game)
        for line in note.splitlines():
            self._tell(line)
        return xy_of(move)

    def _allowance(self, game: ProtocolGame) -> Allowance:
        self._settings.check_playable()
        return self._settings.limits.allowance(self._asked_at, game.empty_count)

    def _finish_turn(self, game: ProtocolGame) -> None:
        self._game = game
        self._moved_at = now()
        self._settings.limits.charge(self._moved_at - self._asked_at)

    def _copy_of_game(self) -> ProtocolGame:
        if self._game is None:
            raise SettingError("there is no board yet; send START first")
        return ProtocolGame(self._game.size, self._settings.rule, dict(self._game.is_own))
