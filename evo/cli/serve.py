"""`evo-gomoku serve`: the board, the run viewer and the test-bed in a browser."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evo.errors import EvoError, SettingError

DEFAULT_FOLDER = Path("populations")
DEFAULT_PORT = 8055
DATABASE_NAME = "testbed.db"


def serve(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="A folder of runs, or one run.")
    ] = DEFAULT_FOLDER,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = DEFAULT_PORT,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. There is no password.")
    ] = "127.0.0.1",
    db: Annotated[
        Path | None,
        Option(metavar="FILE", help=f"Test-bed sessions.  [default: FOLDER/{DATABASE_NAME}]"),
    ] = None,
) -> None:
    """Play, watch runs and hold test-bed sessions in a browser."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise EvoError('serve needs the web extra; in the checkout, run: pip install ".[web]"')
    # The default may be missing, since people play before they train.
    if not folder.is_dir() and (folder.exists() or folder != DEFAULT_FOLDER):
        raise SettingError(f"{folder} is not a folder")
    if not host.strip():
        raise SettingError("--host needs an address, such as 127.0.0.1")

    from evo.cli.advice import next_steps
    from evo.web.server import address_of, build_server, listen

    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        server = build_server(folder, db or folder / DATABASE_NAME, host, next_steps)
        print(f"Serving {folder} at {address_of(listener)} (Ctrl-C stops it)", flush=True)
        server.run([listener])
