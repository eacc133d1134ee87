"""What every request passes first. Any site that the user visits can send one to loopback."""

import re
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evo.system.files import MEGABYTE

BODY_LIMIT = 2 * MEGABYTE
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def refusal(status: int, cause: object) -> JSONResponse:
    return JSONResponse({"error": str(cause).encode(errors="replace").decode()}, status)


class Guard:
    """Refuses foreign and oversized requests, and keeps pages from loading anything foreign."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self.app = app
        self.names = (*LOOPBACK_NAMES, host.lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(PAGE_HEADERS)
            await send(message)

        objection = self._objection(scope) if scope["type"] == "http" else None
        await (objection or self.app)(scope, receive, send_with_headers)

    def _objection(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        # Any port will do, since a tunnel changes it. The address that the request arrived at
        # stands for this machine when the server listens on all of its addresses.
        name = re.sub(r":[0-9]+$", "", host).removeprefix("[").removesuffix("]")
        if name not in (*self.names, scope["server"][0]):
            return refusal(HTTPStatus.FORBIDDEN, "the Host header does not name this server")
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return refusal(HTTPStatus.FORBIDDEN, "requests from other sites are refused")
        if "transfer-encoding" in headers:
            return refusal(HTTPStatus.LENGTH_REQUIRED, "a request must state its Content-Length")
        if int(headers.get("content-length", 0)) > BODY_LIMIT:
            cause = f"larger than the limit of {BODY_LIMIT // MEGABYTE} MB"
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        return None
