"""Results go to standard output; progress and logs go to standard error."""

import io
import json
import logging
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, TextIO


def print_json(content: object) -> None:
    print(json.dumps(content, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(table_text(header, rows))


def table_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns of plain text."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


class StandardErrorHandler(logging.Handler):
    """Writes to whatever `sys.stderr` is now, so that lines pass above a live progress bar."""

    def __init__(self) -> None:
        super().__init__()
        if not sys.stderr.isatty():
            self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr, flush=True)


def outlive_the_terminal() -> None:
    """A closed terminal or a full log must not end a job. A result that misses its file must."""
    sys.stderr = _Forgiving(sys.stderr or io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows lacks most letters
        if sys.stdout.isatty():
            sys.stdout = _Forgiving(sys.stdout)


class _Forgiving:
    """A stream that drops what it cannot write."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()
