"""The route that reviews a game. It takes seconds, so each move is sent as soon as it is judged."""

from functools import partial

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from evo.records.record import Record
from evo.records.rows import Rows
from evo.reviews.analyst import DEFAULT_BUDGET, Analyst
from evo.reviews.judging import judge_moves
from evo.reviews.notes import ending, reviews_sgf, summary
from evo.reviews.results import Review
from evo.roster import player_named
from evo.search.budget import Budget
from evo.web.games import NamedGame, ShippedName
from evo.web.searches import Enlist, Halt, Searches, Send

LONGEST_MS = 1000  # for one search; a dropped review ends only between two moves


class ReviewRequest(NamedGame):
    player: ShippedName = "champion"
    ms: int | None = Field(default=None, ge=1, le=LONGEST_MS)
    rows: Rows = Rows.DOWN  # for the comments in the SGF


def review_routes(searches: Searches) -> APIRouter:
    routes = APIRouter()

    @routes.post("/review")
    async def review_game(request: ReviewRequest) -> StreamingResponse:
        record = await run_in_threadpool(
            request.named_record
        )  # which may refuse, while it still can
        return searches.stream(partial(_review, record, request))

    return routes


def _review(record: Record, request: ReviewRequest, enlist: Enlist, send: Send) -> None:
    analyst = Analyst(
        player_named(request.player, request.rule, Budget(ms=request.ms) or DEFAULT_BUDGET)
    )
    enlist(halt := Halt())
    moves = []
    for move in judge_moves(record, analyst):
        if halt.is_called:
            return
        moves.append(move)
        send(move.facts(record.size))
    review = Review(record, analyst.name, tuple(reversed(moves)))
    turn = review.turning_point
    words, sgf = f"{ending(review)} {summary(review)}", reviews_sgf([review], request.rows)
    send({"turning_point": turn and turn.number, "summary": words, "sgf": sgf})
