"""Searches run in threads, a few at a time, and only for as long as somebody waits for them."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from http import HTTPStatus
from typing import Any, Protocol, TypeVar

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

MOST_SEARCHES = 8  # at once: far fewer than the server has threads, so pages always find one
SECONDS_BETWEEN_LOOKS = 0.02


class Stoppable(Protocol):
    def stop(self) -> None: ...


Result = TypeVar("Result")
Enlist = Callable[[Stoppable], None]
Send = Callable[[dict[str, Any]], None]


class Halt:
    """Stops work that goes in steps, and looks at `is_called` between them."""

    is_called = False

    def stop(self) -> None:
        self.is_called = True


class Searches:
    def __init__(self) -> None:
        self._under_way = 0

    async def run(self, request: Request, work: Callable[[Enlist], Result]) -> Result:
        """`work` enlists its player, which is stopped if the page cancels or goes away."""
        self._check_room()
        self._under_way += 1
        players: list[Stoppable] = []
        try:
            working = asyncio.ensure_future(run_in_threadpool(work, players.append))
            while not working.done():
                if await request.is_disconnected():
                    for player in players:
                        player.stop()  # again and again, since it may have yet to begin
                await asyncio.wait([working], timeout=SECONDS_BETWEEN_LOOKS)
            return working.result()
        finally:
            self._under_way -= 1

    def stream(self, work: Callable[[Enlist, Send], None]) -> StreamingResponse:
        """What `work` sends, as lines of JSON. Its player is stopped once nobody takes them."""

        async def lines() -> AsyncIterator[str]:
            loop = asyncio.get_running_loop()
            players: list[Stoppable] = []
            sent: asyncio.Queue[str | None] = asyncio.Queue()

            def send(facts: dict[str, Any]) -> None:
                loop.call_soon_threadsafe(sent.put_nowait, json.dumps(facts) + "\n")

            def end(_: object) -> None:
                self._under_way -= 1
                sent.put_nowait(None)

            def stop() -> None:
                if not working.done():
                    for player in players:
                        player.stop()  # again and again, since it may have yet to begin
                    loop.call_later(SECONDS_BETWEEN_LOOKS, stop)

            self._under_way += 1
            working = asyncio.ensure_future(run_in_threadpool(work, players.append, send))
            working.add_done_callback(end)
            try:
                while line := await sent.get():
                    yield line
                working.result()
            finally:
                stop()

        self._check_room()
        return StreamingResponse(lines(), media_type="application/x-ndjson")

    def _check_room(self) -> None:
        if self._under_way >= MOST_SEARCHES:
            cause = f"{MOST_SEARCHES} searches are under way already; try again in a moment"
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, cause)
