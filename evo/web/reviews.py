"""The route that reviews a game. It takes seconds, so each move is sent as soon as it is judged."""

import json
from collections.abc import Iterator
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from evo.records.record import Record
from evo.records.rows import Rows
from evo.reviews.analyst import DEFAULT_BUDGET, Analyst
from evo.reviews.judging import judge_moves
from evo.reviews.notes import reviews_sgf
from evo.reviews.results import Review
from evo.roster import player_named
from evo.search.budget import Budget
from evo.web.games import NamedGame
from evo.web.searches import Searches

LONGEST_MS = 1000  # for one search; a dropped review ends only between two moves


class ReviewRequest(NamedGame):
    player: Literal["champion", "champion1", "champion2"] = "champion"
    ms: int | None = Field(default=None, ge=1, le=LONGEST_MS)
    rows: Rows = Rows.DOWN  # for the comments in the SGF


def review_routes(searches: Searches) -> APIRouter:
    routes = APIRouter()

    @routes.post("/review")
    async def review_game(wish: ReviewRequest) -> StreamingResponse:
        record = await run_in_threadpool(wish.named_record)  # which may refuse, while it still can
        lines = (json.dumps(finding) + "\n" for finding in _findings(record, wish))
        return StreamingResponse(searches.follow(lines), media_type="application/x-ndjson")

    return routes


def _findings(record: Record, wish: ReviewRequest) -> Iterator[dict[str, Any]]:
    budget = Budget(ms=wish.ms) or DEFAULT_BUDGET
    analyst = Analyst(player_named(wish.player, wish.rule, budget))
    moves = []
    for move in judge_moves(record, analyst):
        moves.append(move)
        yield move.facts(record.size)
    review = Review(record, analyst.name, tuple(reversed(moves)))
    turn = review.turning_point
    texts = {rows: reviews_sgf([review], rows) for rows in Rows}  # a reader may switch later
    yield {"turning_point": turn and turn.number, "sgf": texts[wish.rows], "sgf_by_rows": texts}
