"""The `evo-gomoku` command. Slow imports wait until Ctrl-C is taken care of."""

import atexit
import gc
import logging
import os
import re
import sys
from importlib import import_module
from typing import TYPE_CHECKING

from evo.cli.output import StandardErrorHandler, outlive_the_terminal
from evo.cli.stopping import stoppable
from evo.errors import EvoError

if TYPE_CHECKING:
    from typer import Typer

USER_MISTAKE = 2

# Each is a module of this package that holds a function, or a group, of the same name.
COMMANDS = (
    "train",
    "status",
    "plot",
    "inspect",
    "ancestry",
    "match",
    "tournament",
    "sweep",
    "export",
    "prune",
    "openings",
    "replay",
    "analyze",
    "solve",
    "review",
    "play",
    "serve",
    "testbed",
    "bench",
)


def build_app() -> "Typer":
    from typer import Typer

    from evo.cli.options import before_any_command

    app = Typer(
        help="Evolve Gomoku agents, then play them against bots, engines and people.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(before_any_command)
    for name in COMMANDS:
        command = getattr(import_module(f"evo.cli.{name}"), name)
        if isinstance(command, Typer):
            app.add_typer(command, name=name)
        else:
            # Left to find its own summary, typer cuts it off at the edge of the terminal.
            app.command(name, short_help=command.__doc__.partition("\n")[0])(command)
    return app


def run(arguments: list[str]) -> int:
    """Run one command line and give its exit status. A mistake costs one line, not a traceback."""
    from typer import TyperException

    from evo.cli.remedies import with_advice

    arguments = list(map(_with_home, arguments))
    try:
        status = build_app()(arguments or ["--help"], "evo-gomoku", standalone_mode=False)
    except TyperException as error:
        message = error.format_message()
    except EvoError as error:
        message = with_advice(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        message = "out of memory; close other programs, or ask for fewer workers, genomes or games"
    else:
        return status if isinstance(status, int) else 0
    print("error:", " ".join(message.splitlines()), file=sys.stderr)
    return USER_MISTAKE


def _with_home(argument: str) -> str:
    """A shell leaves `~` alone in quotes and after `--out=`, and Windows leaves it everywhere."""
    home = os.path.expanduser("~")  # noqa: PTH111, since Path's own raises if there is no home
    return re.sub(r"^(--[\w-]+=|)~(?=[/\\]|$)", lambda found: found[1] + home, argument)


def main() -> None:
    with stoppable():
        outlive_the_terminal()
        # No command opens a window, and the backend that a notebook hands down may be missing here.
        os.environ.pop("MPLBACKEND", None)
        logging.getLogger("evo").addHandler(StandardErrorHandler())
        logging.getLogger("evo").setLevel(logging.INFO)
        atexit.register(gc.freeze)  # or Python ends by sifting numba's many objects
        if status := run(sys.argv[1:]):
            sys.exit(status)
