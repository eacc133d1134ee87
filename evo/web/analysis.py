"""The route for live analysis: the best moves after each depth, until the page lets go."""

from contextlib import closing
from functools import partial
from typing import Literal

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from evo.board.board import Board
from evo.errors import IllegalMoveError
from evo.players.agent import Agent
from evo.players.player import Thought
from evo.report.verdict import verdict_text
from evo.roster import genome_named
from evo.search.budget import LIMITS, Budget
from evo.web.games import SentGame, facts_of
from evo.web.searches import Enlist, Searches, Send

MOST_LINES = 9


class AnalysisRequest(SentGame):
    player: Literal["champion", "champion1", "champion2"] = "champion"
    lines: int = Field(default=3, ge=1, le=MOST_LINES)
    threads: int = Field(default=1, ge=1, le=LIMITS["threads"])
    ms: int = Field(default=LIMITS["ms"], ge=1, le=LIMITS["ms"])  # for all the lines together


def analysis_routes(searches: Searches) -> APIRouter:
    routes = APIRouter()

    @routes.post("/analysis")
    async def analyse(request: AnalysisRequest) -> StreamingResponse:
        board = await run_in_threadpool(request.board)  # which may refuse, while it still can
        if board.outcome:
            raise IllegalMoveError(f"the game is over: {verdict_text(board)}")
        return searches.stream(partial(_analyse, board, request))

    return routes


def _analyse(board: Board, request: AnalysisRequest, enlist: Enlist, send: Send) -> None:
    def report(best: Thought) -> None:
        send({"lines": list(map(facts_of, (best, *best.runners_up)))})

    budget = Budget(ms=max(request.ms // request.lines, 1), threads=request.threads)
    with closing(Agent(genome_named(request.player, request.rule), budget)) as agent:
        enlist(agent)
        report(agent.think(board, runners_up=request.lines - 1, on_depth=report))
