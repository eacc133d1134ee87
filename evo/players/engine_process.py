"""Talking to a program that may hang, crash or never stop talking. Every wait has an end."""

import time
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from subprocess import TimeoutExpired
from threading import Thread

from evo.players.engine_guard import launch
from evo.players.engine_protocol import read_lines
from evo.players.player import Forfeit
from evo.system.files import MEGABYTE

MOST_OUTPUT = MEGABYTE  # between one command and the next
LINE_COST = 16  # counted for each line, so that empty ones flood too
SECONDS_TO_EXIT = 0.5
TICK_SECONDS = 0.1


class EngineProcess:
    """Threads work the pipes, since a write can block as well as a read."""

    def __init__(self, arguments: list[str]) -> None:
        self._cleanup = ExitStack()
        try:
            self._process = launch(arguments, self._cleanup)
        except OSError as error:
            self._cleanup.close()
            raise Forfeit(f"could not be started: {error.strerror}") from error
        self._commands: SimpleQueue[str | None] = SimpleQueue()
        self._lines: SimpleQueue[str | Forfeit] = SimpleQueue()
        self.replies: list[str] = []  # that have been received since the last command
        self._output = 0
        self._seconds = self._seconds_left = 0.0
        for work in (self._write, self._read):
            Thread(target=work, daemon=True).start()

    def send(self, lines: list[str], seconds: float) -> None:
        """Send commands whose reply is due within `seconds`."""
        self._output, self.replies = 0, []
        self._seconds = self._seconds_left = seconds
        self._commands.put("".join(f"{line}\r\n" for line in lines))

    def receive(self) -> str:
        """The clock runs in ticks, so a job that was suspended loses only one of them."""
        while True:
            began, tick = time.monotonic(), min(max(self._seconds_left, 0), TICK_SECONDS)
            try:
                line = self._lines.get(timeout=tick)
            except Empty:
                line = None
            self._seconds_left -= min(time.monotonic() - began, TICK_SECONDS)
            if isinstance(line, Forfeit):
                raise line
            if line is not None:
                self.replies.append(line)
                return line
            if self._seconds_left <= 0:
                if self._process.poll() is not None:  # a child of it holds the pipe open
                    raise self._ending()
                raise Forfeit(f"gave no answer within {self._seconds:g} s")

    def end(self) -> None:
        """Give the engine a moment to leave by itself."""
        try:
            self.send(["END"], SECONDS_TO_EXIT)
            with suppress(TimeoutExpired):
                self._process.wait(SECONDS_TO_EXIT)
        finally:
            self.kill()

    def kill(self) -> None:
        self._commands.put(None)
        self._cleanup.close()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:  # the reader reports a dead engine
            while (text := self._commands.get()) is not None:
                pipe.write(text.encode())
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in read_lines(pipe.fileno()):
                self._output += len(line) + LINE_COST
                if self._output > MOST_OUTPUT:
                    self._lines.put(Forfeit("flooded its output"))
                    return
                self._lines.put(line)
        self._lines.put(self._ending())

    def _ending(self) -> Forfeit:
        try:
            status = self._process.wait(SECONDS_TO_EXIT)
        except TimeoutExpired:
            return Forfeit("closed its output")
        return Forfeit(
            f"died of signal {-status}" if status < 0 else f"exited with status {status}"
        )
