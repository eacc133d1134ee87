"""Results go to standard output; progress and logs go to standard error."""

import json
import logging
import sys
from collections.abc import Iterable, Sequence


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
        try:
            print(self.format(record), file=sys.stderr, flush=True)
        except OSError:
            self.handleError(record)  # a closed terminal or a full log must not end a run
