"""Searches run in threads, a few at a time, and only for as long as somebody waits for them."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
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
        self._under_way: set[Callable[[], None]] = set()  # what stops each

    def stop_all(self) -> None:
        for stop in self._under_way:
            stop()

    async def run(self, request: Request, work: Callable[[Enlist], Result]) -> Result:
        """`work` enlists its player, which is stopped if the page cancels or goes away."""
        self._check_room()
        with self._started(work) as working:
            while not (working.done() or await request.is_disconnected()):
                await asyncio.wait([working], timeout=SECONDS_BETWEEN_LOOKS)
        return await working

    def stream(self, work: Callable[[Enlist, Send], None]) -> StreamingResponse:
        """What `work` sends, as lines of JSON. Its player is stopped once nobody takes them."""

        async def lines() -> AsyncIterator[str]:
            loop = asyncio.get_running_loop()
            sent: asyncio.Queue[str | None] = asyncio.Queue()

            def send(facts: dict[str, Any]) -> None:
                loop.call_soon_threadsafe(sent.put_nowait, json.dumps(facts) + "\n")

            with self._started(lambda enlist: work(enlist, send)) as working:
                working.add_done_callback(lambda _: sent.put_nowait(None))
                while line := await sent.get():
                    yield line
                working.result()

        self._check_room()
        return StreamingResponse(lines(), media_type="application/x-ndjson")

    @contextmanager
    def _started(self, work: Callable[[Enlist], Result]) -> Iterator[asyncio.Future[Result]]:
        """The work runs in a thread, and is told to stop when the block ends."""
        loop = asyncio.get_running_loop()
        players: list[Stoppable] = []

        def stop() -> None:
            for player in players:
                player.stop()
            if not working.done():  # again and again, since it may have yet to begin
                loop.call_later(SECONDS_BETWEEN_LOOKS, stop)

        self._under_way.add(stop)
        working = asyncio.ensure_future(run_in_threadpool(work, players.append))
        working.add_done_callback(lambda _: self._under_way.remove(stop))
        try:
            yield working
        finally:
            stop()

    def _check_room(self) -> None:
        if len(self._under_way) >= MOST_SEARCHES:
            cause = f"{MOST_SEARCHES} searches are under way already; try again in a moment"
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, cause)
