"""The protocol's state machine: lines in, replies out."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from evo.board.rules import RULE_CODES, Rule, check_size
from evo.engine.game import Game
from evo.engine.limits import Allowance, Limits, now
from evo.engine.swap2 import answer_swap2
from evo.engine.thinker import Thinker
from evo.errors import EvoError, IllegalMoveError, NotationError, SettingError
from evo.files import MEGABYTE
from evo.players.engine_protocol import parse_xy, quoted, split_command, xy_of

ABOUT = 'name="evo-gomoku", version="0.1.0"'  # a test keeps it equal to the package's
LEAST_MEMORY = 256 * MEGABYTE  # nearly all of it for Python and numba, so it cannot shrink
RULES = {code: rule for rule, code in RULE_CODES.items()}
OWNERS = {"1": True, "2": False}


@dataclass
class Listing:
    """The stones between BOARD or SWAP2BOARD and DONE."""

    is_swap2: bool
    lines: list[str] = field(default_factory=list)


class Session:
    """A command that is refused leaves the board as it was."""

    def __init__(self, thinker: Thinker, say: Callable[[str], None]) -> None:
        self._thinker = thinker
        self._say = say
        self._limits = Limits()
        self._rule = Rule.FREESTYLE
        self._game: Game | None = None
        self._listing: Listing | None = None
        self._asked_at = self._moved_at = -math.inf
        self._unmet: dict[str, str] = {}  # by INFO key; no move is made while any stands
        self._unreported = ""
        self._commands: dict[str, Callable[[str], str | None]] = {
            "START": self._start,
            "RECTSTART": self._rectstart,
            "RESTART": lambda _: self._start(str(self._copy_of_game().size)),
            "BEGIN": lambda _: self._move(self._copy_of_game()),
            "TURN": self._turn,
            "PLAY": self._play,
            "TAKEBACK": self._takeback,
            "BOARD": lambda _: self._open_listing(is_swap2=False),
            "SWAP2BOARD": lambda _: self._open_listing(is_swap2=True),
            "ABOUT": lambda _: ABOUT,
        }

    def handle(self, line: str, arrived_at: float) -> None:
        word, rest = split_command(line)
        try:
            if word == "INFO":
                self._info(rest)
            elif word in self._commands:
                self._listing = None
                self._asked_at = max(arrived_at, self._moved_at)  # a script may run ahead of us
                if reply := self._commands[word](rest):
                    self._say(reply)
            elif word in ("", "STOP", "YXSTOP"):
                pass  # by now the move that was to be hurried has been made
            elif self._listing is None:
                self._say(f"UNKNOWN command {quoted(word)}")
            elif word == "DONE":
                listing, self._listing = self._listing, None
                self._say(self._answer_listing(listing))
            elif self._game and len(self._listing.lines) <= self._game.size**2:
                self._listing.lines.append(line)  # one too many is enough to cause the error
        except EvoError as error:
            self._say(f"ERROR {error}")

    def _info(self, text: str) -> None:
        """The manager is not listening now, so a complaint waits for its next command."""
        key, value = split_command(text)
        key = key.lower()
        if key not in (*Limits.KEYS, "rule", "max_memory"):
            return
        try:
            number = _number(value, key)
        except NotationError as error:
            self._unreported = str(error)
            return
        if self._unmet.pop(key, None) == self._unreported:
            self._unreported = ""
        if key in Limits.KEYS:
            self._limits.set(key, number)
        elif key == "rule" and number in RULES:
            self._rule = RULES[number]
            self._thinker.prepare(self._rule)
        elif key == "rule":
            choices = ", ".join(f"{code} ({rule})" for code, rule in RULES.items())
            self._unreported = self._unmet[key] = f"rule {number} is not one of {choices}"
        elif 0 < number < LEAST_MEMORY:
            complaint = f"max_memory must be at least {LEAST_MEMORY // MEGABYTE} MB, or 0"
            self._unreported = self._unmet[key] = complaint

    def _report_settings(self) -> None:
        complaint, self._unreported = self._unreported, ""
        if complaint:
            raise SettingError(complaint)

    def _start(self, text: str) -> str:
        size = _number(text, "the size")
        check_size(size)
        self._report_settings()
        self._game = Game(size)
        self._limits.new_game()
        self._thinker.new_game()
        return "OK"

    def _rectstart(self, text: str) -> str:
        width, _, height = text.partition(",")
        if _number(width, "the width") != _number(height, "the height"):
            raise SettingError("the board must be square")
        return self._start(width)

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

    def _open_listing(self, is_swap2: bool) -> None:
        self._listing = Listing(is_swap2)

    def _answer_listing(self, listing: Listing) -> str:
        game = replace(self._copy_of_game(), is_own={})
        for line in listing.lines:
            place, _, owner = (line, "", "1") if listing.is_swap2 else line.rpartition(",")
            if owner.strip() not in OWNERS or "," not in place:
                form = "x,y" if listing.is_swap2 else "x,y,1 or x,y,2"
                raise NotationError(f"{quoted(line)} is not {form}")
            game.put(parse_xy(place, game.size), OWNERS[owner.strip()])
        if not listing.is_swap2:
            return self._move(game)
        reply = answer_swap2(game, self._thinker, self._allowance(game))
        self._finish_turn(game)
        return reply

    def _move(self, game: Game) -> str:
        if not game.empty_count:
            raise IllegalMoveError("the board is full")
        move, _, note = self._thinker.choose(game, self._allowance(game))
        game.put(move, is_own=True)
        self._finish_turn(game)
        if note:
            self._say(f"MESSAGE {note}")
        return xy_of(move)

    def _allowance(self, game: Game) -> Allowance:
        self._report_settings()
        if self._unmet:
            raise SettingError("; ".join(self._unmet.values()))
        return self._limits.allowance(self._asked_at, game.empty_count)

    def _finish_turn(self, game: Game) -> None:
        self._game = game
        self._moved_at = now()
        self._limits.charge(self._moved_at - self._asked_at)

    def _copy_of_game(self) -> Game:
        if self._game is None:
            raise SettingError("there is no board yet; send START first")
        return Game(self._game.size, self._rule, dict(self._game.is_own))


def _number(text: str, name: str) -> int:
    if not re.fullmatch("-?[0-9]{1,20}", text.strip()):
        raise NotationError(f"{name} needs a whole number, not {quoted(text)}")
    return int(text)
