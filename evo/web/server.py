"""Listening and serving."""

import errno
import socket
from itertools import product
from pathlib import Path

import uvicorn

from evo.errors import SettingError
from evo.search.solver import solve
from evo.web.app import build_app
from evo.web.folder import ServedFolder
from evo.web.games import Question, answer, position_of
from evo.web.runs import Adviser

GRACE_SECONDS = 2  # for requests under way at Ctrl-C


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """An analysis would never end by itself."""
        self.config.app.state.searches.stop_all()  # type: ignore[union-attr]
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    """Take the port before anything slow is done, so that a busy one is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SettingError(f"port {port} is in use; choose another with --port") from None
        raise SettingError(f"cannot listen on {host}: {error.strerror}") from None


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def build_server(
    path: Path, database: Path, host: str, advise: Adviser = lambda _: []
) -> uvicorn.Server:
    folder = ServedFolder(path)
    _warm_up(folder)
    app = build_app(folder, database, host, advise)
    return Server(
        uvicorn.Config(
            app,
            ws="none",
            lifespan="off",
            log_level="warning",
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
    )


def _warm_up(folder: ServedFolder) -> None:
    """Load the kernels now, so that no request waits for the compiler."""
    for player, in_game in product(("tg1", "champion1", "champion"), (False, True)):
        question = Question(player=player, moves=["h8"], ms=1, in_game=in_game)
        position_of(question.board())
        answer(question, folder)
    solve(question.board(), ms=1)
