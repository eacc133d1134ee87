"""An outside program that speaks the Gomocup protocol, as a player."""

import os
import shlex
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import TypeVar

from evo.board.board import Board
from evo.board.points import Point
from evo.board.rules import RULE_CODES, Colour
from evo.errors import NotationError, SettingError
from evo.players.engine_process import EngineProcess
from evo.players.engine_protocol import (
    STILL_LOADING,
    UNLIMITED_TIME,
    every_xy,
    leading_xy,
    parse_xy,
    quoted,
    split_command,
    xy_of,
)
from evo.players.player import Forfeit, Player
from evo.players.swap2 import COUNTER_OFFER, OFFER, Answer
from evo.search.budget import Budget

DEFAULT_MS = 200
MS_BEHIND_OTHER_LIMITS = 10_000  # so that a depth or a number of nodes is what ends the search
SECONDS_TO_START = 30.0
SECONDS_OF_GRACE = 5.0  # a busy machine must not turn a late move into a hang
SECONDS_TO_SETTLE = 0.03  # Rapfi drops what it is sent in the moment after its move
LOADING_PAUSE, MOST_PAUSES = 0.5, 600  # seconds, and enough of them for `pbrain-evo` to compile

Reply = TypeVar("Reply")


class Engine(Player):
    """Keeps one process from game to game, and starts another after a failure."""

    def __init__(self, command: str, budget: Budget, name: str) -> None:
        self.arguments = _split(command)
        self.budget = budget
        self.name = name
        self.ms = budget.ms or (MS_BEHIND_OTHER_LIMITS if budget else DEFAULT_MS)
        self._process: EngineProcess | None = None
        self._known: list[Point] | None = None  # the stones on the engine's own board
        self._settled_at = 0.0

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_process": None, "_known": None, "_settled_at": 0.0}

    def start(self, board: Board, seed: int) -> None:
        with self._conversation() as process:
            process.send([f"START {board.size}"], SECONDS_TO_START)
            _receive(process, lambda line: split_command(line)[0] == "OK")
        self._known = []

    def move(self, board: Board) -> Point:
        return self._once_loaded(self._move, board)

    def swap2_answer(self, board: Board, rng: Random | None = None) -> Answer:
        """Begin a game of Swap2, or go on with one that has three stones or five."""
        return self._once_loaded(self._swap2_answer, board)

    def close(self) -> None:
        process, self._process, self._known = self._process, None, None
        if process:
            process.end()

    def _once_loaded(self, ask: Callable[[Board], Reply], board: Board) -> Reply:
        """A new `pbrain-evo` answers on time but without search, so it is asked again."""
        for _ in range(MOST_PAUSES):
            reply = ask(board)
            if not self._process or f"MESSAGE {STILL_LOADING}" not in self._process.replies:
                return reply
            self._known = None
            time.sleep(LOADING_PAUSE)
        self.close()
        raise Forfeit("never finished loading")

    def _move(self, board: Board) -> Point:
        follows_on = bool(self._known) and self._known == board.moves[:-1]
        if not follows_on and self._known != []:
            self.start(board, 0)  # most engines add BOARD's stones to those that they have
        clock = f"INFO time_left {UNLIMITED_TIME}"
        if follows_on:
            commands = [clock, f"TURN {xy_of(board.moves[-1])}"]
        else:
            commands = [*self._settings(board), clock, *_position(board)]
        with self._conversation() as process:
            process.send(commands, self.ms / 1000 + SECONDS_OF_GRACE)
            point = _receive_move(process, board)
        self._known = [*board.moves, point]
        self._settled_at = time.monotonic() + SECONDS_TO_SETTLE
        return point

    def _swap2_answer(self, board: Board) -> Answer:
        self.start(board, 0)
        stones = ["SWAP2BOARD", *map(xy_of, board.moves), "DONE"]
        commands = [*self._settings(board), f"INFO time_left {UNLIMITED_TIME}", *stones]
        with self._conversation() as process:
            process.send(commands, self.ms / 1000 + SECONDS_OF_GRACE)
            answer = _receive_swap2_answer(process, board)
        self._known = None
        self._settled_at = time.monotonic() + SECONDS_TO_SETTLE
        return answer

    @contextmanager
    def _conversation(self) -> Iterator[EngineProcess]:
        """After any failure, Ctrl-C included, the engine's state is unknown: it has to go."""
        self._process = process = self._process or EngineProcess(self.arguments)
        try:
            time.sleep(max(self._settled_at - time.monotonic(), 0))
            yield process
        except BaseException:
            self._process = self._known = None
            process.kill()
            raise

    def _settings(self, board: Board) -> list[str]:
        """No `max_memory`: offered much, an engine may spend its first move clearing it."""
        settings = {
            "rule": RULE_CODES[board.rule],
            "timeout_turn": self.ms,
            "timeout_match": 0,
            "max_depth": self.budget.depth,
            "max_node": self.budget.nodes,
            "thread_num": self.budget.usable_threads,
        }
        return [f"INFO {key} {value}" for key, value in settings.items() if value is not None]


def _split(command: str) -> list[str]:
    """A program and its arguments, quoted as for a shell, though none is involved."""
    try:
        if shutil.which(command.strip()):  # a path with spaces in it needs no quotes
            words = [command.strip()]
        elif os.name == "nt":
            words = [word.strip('"') for word in shlex.split(command, posix=False)]
        else:
            words = shlex.split(command)
    except ValueError as error:
        raise SettingError(f"cannot read the engine command {command!r}: {error}") from error
    if not words or "\0" in command:
        raise SettingError("engine: needs a command, as in engine:./pbrain-x")
    program = os.path.expanduser(words[0])  # noqa: PTH111 (a Path would drop the ./)
    if not shutil.which(program):
        hint = f"; try ./{program}" if shutil.which(f"./{program}") else ""
        raise SettingError(f"engine {program!r} is not a program that can be run here{hint}")
    return [program, *words[1:]]


def _position(board: Board) -> list[str]:
    """In the order played: some engines ignore whose stone each is said to be."""
    stones = [
        f"{xy_of(point)},{1 if colour is board.to_move else 2}" for point, colour in board.stones()
    ]
    return ["BOARD", *stones, "DONE"] if stones else ["BEGIN"]


def _receive(process: EngineProcess, is_reply: Callable[[str], object]) -> str:
    """The awaited line. Stray ones are passed over, and the last is named if no reply comes."""
    stray = ""
    while True:
        try:
            line = process.receive()
        except Forfeit as failure:
            raise Forfeit(f"{failure}{stray}") from None
        word, _ = split_command(line)
        if word in ("ERROR", "UNKNOWN"):
            raise Forfeit(f"answered {quoted(line)}")
        if is_reply(line):
            return line
        if word not in ("", "MESSAGE", "DEBUG"):
            stray = f", after saying {quoted(line)}"


def _point_in(line: str) -> str | None:
    word, rest = split_command(line)
    return leading_xy(rest if word == "SUGGEST" else line)


def _receive_move(process: EngineProcess, board: Board) -> Point:
    line = _receive(process, _point_in)
    point = _empty_point(_point_in(line) or line, board)
    if split_command(line)[0] == "SUGGEST":
        process.send([f"PLAY {xy_of(point)}"], SECONDS_OF_GRACE)
        _receive(process, leading_xy)  # the engine repeats the move
    return point


def _receive_swap2_answer(process: EngineProcess, board: Board) -> Answer:
    line = _receive(process, lambda line: split_command(line)[0] == "SWAP" or leading_xy(line))
    stones = tuple(_empty_point(xy, board) for xy in every_xy(line))
    if len(board.moves) + len(stones) == (COUNTER_OFFER if board.moves else OFFER) and stones:
        return Answer(stones)
    if board.moves and len(stones) <= 1:
        return Answer(stones, Colour.WHITE if stones else Colour.BLACK)
    raise Forfeit(f"answered {quoted(line)} to {len(board.moves)} stones of Swap2")


def _empty_point(xy: str, board: Board) -> Point:
    try:
        point = parse_xy(xy, board.size)
    except NotationError as error:
        raise Forfeit(f"illegal move: {error}") from error
    if board.stone_at(point) is not None:
        raise Forfeit(f"illegal move: {xy_of(point)} is already taken")
    return point
