"""Routes for analysis, by search and by proof. Either can go on until the page lets go."""

from contextlib import closing
from functools import partial
from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from evo.board.board import Board
from evo.board.points import point_names
from evo.errors import IllegalMoveError
from evo.players.agent import Agent
from evo.players.player import Thought
from evo.report.verdict import verdict_text
from evo.roster import genome_named
from evo.search.budget import LIMITS, Budget
from evo.search.solver import Prover, solve
from evo.web.games import DEFAULT_MS, LONGEST_MS, SentGame, ShippedName, facts_of
from evo.web.searches import Enlist, Searches, Send

MOST_LINES = 9


class AnalysisRequest(SentGame):
    player: ShippedName = "champion"
    lines: int = Field(default=3, ge=1, le=MOST_LINES)
    threads: int = Field(default=1, ge=1, le=LIMITS["threads"])
    ms: int = Field(default=LIMITS["ms"], ge=1, le=LIMITS["ms"])  # for all the lines together


class SentPuzzle(SentGame):
    ms: int | None = Field(default=DEFAULT_MS, ge=1, le=LONGEST_MS)  # None sets no limit


def analysis_routes(searches: Searches) -> APIRouter:
    routes = APIRouter()

    @routes.post("/analysis")
    async def analyse(request: AnalysisRequest) -> StreamingResponse:
        board = await run_in_threadpool(request.board)  # which may refuse, while it still can
        if board.outcome:
            raise IllegalMoveError(f"the game is over: {verdict_text(board)}")
        return searches.stream(partial(_analyse, board, request))

    @routes.post("/solve")
    async def find_forced_win(puzzle: SentPuzzle, request: Request) -> dict[str, Any]:
        return await searches.run(request, partial(_solve, puzzle))

    return routes


def _analyse(board: Board, request: AnalysisRequest, enlist: Enlist, send: Send) -> None:
    def report(best: Thought) -> None:
        send({"lines": list(map(facts_of, (best, *best.runners_up)))})

    budget = Budget(ms=max(request.ms // request.lines, 1), threads=request.threads)
    with closing(Agent(genome_named(request.player, request.rule), budget)) as agent:
        enlist(agent)
        report(agent.think(board, runners_up=request.lines - 1, on_depth=report))


def _solve(puzzle: SentPuzzle, enlist: Enlist) -> dict[str, Any]:
    """Without a limit, the time doubles: the search for fours alone might never give way."""
    enlist(prover := Prover())
    board, ms = puzzle.board(), puzzle.ms or LONGEST_MS
    while True:
        solution = solve(board, ms, prover=prover)
        if solution.win is not None or puzzle.ms or prover.is_called_off:
            return solution._asdict() | {"line": point_names(solution.line)}
        ms = min(2 * ms, LIMITS["ms"])
