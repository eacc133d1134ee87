"""The `pbrain-evo` command: an evolved agent as a Gomocup engine.

It parses with argparse, since the game's clock runs while a larger library would load.
"""

import argparse
import gc
import logging
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from queue import Queue
from threading import Event, Lock, Thread, Timer
from typing import TYPE_CHECKING, NoReturn

from evo.board.rules import Rule
from evo.engine.limits import now
from evo.engine.session import Session
from evo.engine.thinker import Thinker, load_search
from evo.errors import EvoError
from evo.players.engine_protocol import read_lines, split_command

if TYPE_CHECKING:
    from evo.engine.search import Search

DEFAULT_PLAYER = "champion"
USER_MISTAKE = 2
STANDARD_INPUT = 0
SECONDS_AFTER_END = 0.25  # for searches that were asked for before it
SECONDS_BETWEEN_CALLS = 1
LINES_AHEAD = 1000
FIRST_READ_MS = 100  # a line read this soon may have been waiting since the process began

_speaking = Lock()


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _refuse(message)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(f"MESSAGE {record.getMessage()}")


def main() -> None:
    parser = Parser(
        prog="pbrain-evo", description="Play by the Gomocup protocol on standard input and output."
    )
    parser.add_argument(
        "--player",
        default=os.environ.get("EVO_PLAYER") or DEFAULT_PLAYER,
        help="champion, RUN, RUN@GENERATION or GENOME.json  [default: $EVO_PLAYER, or champion]",
    )
    parser.add_argument(
        "--warm", action="store_true", help="compile the search for this machine, then exit"
    )
    options = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads cost time and memory
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.getLogger("evo").addHandler(MessageHandler())
    if options.warm:
        for rule in Rule:
            _load(options.player, Event(), rule)
        _say("MESSAGE Ready to play.")
        return
    _play(options.player)


def _play(player: str) -> NoReturn:
    commands = _take_standard_input()
    is_found = Event()
    thinker = Thinker(partial(_load, player, is_found))
    session = Session(thinker, _say)
    on_end = Timer(SECONDS_AFTER_END, thinker.give_up).start
    for line, arrived_at in _incoming_lines(commands, session.foresee, on_end):
        session.handle(line, arrived_at)
    if player != DEFAULT_PLAYER:
        is_found.wait()  # a bad name must end in its refusal, however short the input
    os._exit(0)  # a plain exit would wait for the thread that loads and searches


def _take_standard_input() -> int:
    """Move the manager's pipe to a descriptor that no library knows.

    On Windows a library that loads asks about standard input, and waits for any read of it to end.
    """
    descriptor = os.dup(STANDARD_INPUT)
    os.dup2(os.open(os.devnull, os.O_RDONLY), STANDARD_INPUT)
    return descriptor


def _load(player: str, is_found: Event, rule: Rule) -> "Search":
    gc.disable()  # a collection amid numba's many objects would stall the thread that answers
    try:
        return load_search(player, rule, is_found.set)
    except (EvoError, OSError) as error:
        _say(f"ERROR {error}")
        _refuse(str(error))
    except Exception:
        traceback.print_exc()
        os._exit(1)
    finally:
        gc.freeze()
        gc.enable()


def _incoming_lines(
    descriptor: int, on_line: Callable[[str], None], on_end: Callable[[], None]
) -> Iterator[tuple[str, float]]:
    """Each line up to END, and when it came. A thread reads, so that a search can be cut short."""
    lines: Queue[tuple[str, float] | None] = Queue(LINES_AHEAD)
    began = now()
    born = began - 2000 * time.process_time()  # doubled, as we may have shared a core

    def read() -> None:
        try:
            for line in read_lines(descriptor):
                if split_command(line)[0] == "END":
                    on_end()
                    break
                on_line(line)
                lines.put((line, born if now() - began < FIRST_READ_MS else now()))
        finally:
            lines.put(None)
        while True:  # only writing tells whether anybody still waits for what was asked
            time.sleep(SECONDS_BETWEEN_CALLS)
            _say("MESSAGE still at work after the end of input")

    Thread(target=read, daemon=True).start()
    return iter(lines.get, None)


def _say(text: str) -> None:
    line = " ".join(text.splitlines()).encode("ascii", "backslashreplace") + b"\n"
    with _speaking:
        try:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
        except OSError:
            os._exit(0)  # the manager has gone


def _refuse(message: str) -> NoReturn:
    print("error:", " ".join(message.splitlines()), file=sys.stderr, flush=True)
    os._exit(USER_MISTAKE)


if __name__ == "__main__":
    main()
