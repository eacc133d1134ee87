"""The application: static pages, a few JSON routes, and one line for each refusal."""

import mimetypes
from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from evo.errors import EvoError
from evo.web.analysis import analysis_routes
from evo.web.folder import ServedFolder, UnknownRunError
from evo.web.games import game_routes
from evo.web.guard import Guard, refusal
from evo.web.reviews import review_routes
from evo.web.runs import Adviser, run_routes
from evo.web.searches import Searches
from evo.web.sessions import session_routes

STATIC = Path(__file__).with_name("static")

# Some Windows registries call scripts plain text, and browsers refuse such modules.
mimetypes.add_type("text/javascript", ".js")


def build_app(folder: ServedFolder, database: Path, host: str, advise: Adviser) -> FastAPI:
    """`database` stores the test-bed sessions, and `host` is the name that the server goes by."""
    app = FastAPI(openapi_url=None)  # FastAPI's own pages load scripts from the internet
    searches = app.state.searches = Searches()
    for routes in (
        game_routes(folder, searches),
        analysis_routes(searches),
        review_routes(searches),
        run_routes(folder, advise),
        session_routes(database),
    ):
        app.include_router(routes, prefix="/api")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    app.add_middleware(Guard, host=host)
    for kind in (EvoError, OSError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


def _explain(request: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError():
            first = error.errors()[0]
            field = next(part for part in reversed(first["loc"]) if isinstance(part, str))
            return refusal(HTTPStatus.BAD_REQUEST, f"{field:.40}: {first['msg']}")
        case HTTPException():
            return refusal(error.status_code, error.detail)
        case UnknownRunError():
            return refusal(HTTPStatus.NOT_FOUND, error)
        case OSError():
            return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, error)
    return refusal(HTTPStatus.BAD_REQUEST, error)
