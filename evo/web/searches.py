"""Searches run in threads, a few at a time, and only for as long as somebody waits for them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from http import HTTPStatus
from typing import TypeVar

from fastapi import HTTPException, Request
from fastapi.concurrency import iterate_in_threadpool, run_in_threadpool

from evo.players.player import Player

MOST_SEARCHES = 8  # at once: far fewer than the server has threads, so pages always find one
SECONDS_BETWEEN_LOOKS = 0.02

Result = TypeVar("Result")
Enlist = Callable[[Player], None]


class Searches:
    def __init__(self) -> None:
        self._under_way = 0

    async def run(self, request: Request, work: Callable[[Enlist], Result]) -> Result:
        """`work` enlists its player, which is stopped if the page cancels or goes away."""
        self._check_room()
        self._under_way += 1
        players: list[Player] = []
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

    def follow(self, steps: Iterator[Result]) -> AsyncIterator[Result]:
        """Work in short steps, which end when their results are no longer taken."""

        async def results() -> AsyncIterator[Result]:
            self._under_way += 1
            try:
                async for result in iterate_in_threadpool(steps):
                    yield result
            finally:
                self._under_way -= 1

        self._check_room()
        return results()

    def stream(
        self, work: Callable[[Enlist, Callable[[Result], None]], None]
    ) -> AsyncIterator[Result]:
        """What `work` sends, as it comes. Its player is stopped when that is no longer taken."""

        async def results() -> AsyncIterator[Result]:
            loop = asyncio.get_running_loop()
            players: list[Player] = []
            sent: asyncio.Queue[Result | None] = asyncio.Queue()

            def send(result: Result) -> None:
                loop.call_soon_threadsafe(sent.put_nowait, result)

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
                while (result := await sent.get()) is not None:
                    yield result
                working.result()
            finally:
                stop()

        self._check_room()
        return results()

    def _check_room(self) -> None:
        if self._under_way >= MOST_SEARCHES:
            cause = f"{MOST_SEARCHES} searches are under way already; try again in a moment"
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, cause)
