"""The `evo-gomoku` command."""

import atexit
import gc
import io
import logging
import sys
from importlib import import_module
from typing import Annotated

import typer

from evo.cli.output import StandardErrorHandler
from evo.errors import EvoError

USER_MISTAKE = 2

# Each is a module of this package that holds a function, or a group, of the same name.
COMMANDS = (
    "train",
    "status",
    "plot",
    "ancestry",
    "match",
    "tournament",
    "sweep",
    "export",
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


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("evo-gomoku", version("evo-gomoku"))
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Evolve Gomoku agents, then play them against bots, engines and people.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(_options)
    for name in COMMANDS:
        command = getattr(import_module(f"evo.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run(arguments: list[str]) -> int:
    """Run one command line and give its exit status. A mistake costs one line, not a traceback."""
    try:
        status = build_app()(arguments or ["--help"], "evo-gomoku", standalone_mode=False)
    except typer.TyperException as error:
        message = error.format_message()
    except EvoError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        message = "out of memory; close other programs, or ask for fewer workers, genomes or games"
    else:
        return status if isinstance(status, int) else 0
    print("error:", " ".join(message.splitlines()), file=sys.stderr)
    return USER_MISTAKE


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows lacks most letters
    logging.getLogger("evo").addHandler(StandardErrorHandler())
    logging.getLogger("evo").setLevel(logging.INFO)
    atexit.register(gc.freeze)  # or Python ends by sifting numba's many objects
    sys.exit(run(sys.argv[1:]))
