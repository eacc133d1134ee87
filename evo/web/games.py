"""Routes for the board. The page keeps its game and sends it whole, so the server keeps none."""

from contextlib import closing
from http import HTTPStatus
from threading import BoundedSemaphore
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, ConfigDict, Field

from evo.board.board import Board
from evo.board.points import MAX_POINTS, parse_point, point_name, point_names
from evo.board.rules import DEFAULT_SIZE, Rule
from evo.errors import IllegalMoveError, SettingError
from evo.players.agent import Agent
from evo.players.player import Player
from evo.records.formats import parse_records
from evo.records.record import Record
from evo.records.sgf import sgf_text
from evo.report.diagram import verdict_text
from evo.roster import BUILT_IN, player_named
from evo.search.budget import Budget
from evo.web.folder import ServedFolder

DEFAULT_MS = 500
LONGEST_MS = 10_000
MOST_SEARCHES = 8  # at once: far fewer than the server has threads, so pages always find one

Name = Annotated[str, Field(max_length=1000)]
PointName = Annotated[str, Field(max_length=20)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Game(Body):
    size: int = DEFAULT_SIZE
    rule: Rule = Rule.FREESTYLE
    moves: list[PointName] = Field(default=[], max_length=MAX_POINTS)

    def board(self) -> Board:
        return Board(self.size, self.rule, map(parse_point, self.moves))


class Question(Game):
    player: Name = "champion"
    run: Name | None = None  # whose champion plays, in place of the shipped one
    generation: int | None = Field(default=None, ge=0)
    ms: int = Field(default=DEFAULT_MS, ge=1, le=LONGEST_MS)
    depth: int | None = None
    seed: int = 0


class NamedGame(Game):
    black: Name = ""
    white: Name = ""


class RecordFile(Body):
    name: Name
    text: str


def game_routes(folder: ServedFolder) -> APIRouter:
    routes = APIRouter()
    searches = BoundedSemaphore(MOST_SEARCHES)

    @routes.get("/players")
    def list_players() -> dict[str, Any]:
        return {"built_in": BUILT_IN, "runs": list(folder.runs())}

    @routes.post("/position")
    def judge_position(game: Game) -> dict[str, Any]:
        return position_of(game.board())

    @routes.post("/move")
    def choose_move(question: Question) -> dict[str, Any]:
        if not searches.acquire(blocking=False):
            cause = f"{MOST_SEARCHES} searches are under way already; try again in a moment"
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, cause)
        try:
            return answer(question, folder)
        finally:
            searches.release()

    @routes.post("/sgf")
    def write_sgf(game: NamedGame) -> Response:
        board = game.board()
        moves = tuple(board.moves)
        record = Record(moves, board.size, board.rule, game.black, game.white, board.outcome)
        return Response(sgf_text([record]), media_type="application/x-go-sgf; charset=utf-8")

    @routes.post("/records")
    def read_record_file(file: RecordFile) -> dict[str, Any]:
        return {"games": [_game_in(record) for record in parse_records(file.text, file.name)]}

    return routes


def position_of(board: Board) -> dict[str, Any]:
    """All that a page needs to draw a board."""
    return {
        "size": board.size,
        "rule": board.rule,
        "moves": point_names(board.moves),
        "to_move": None if board.outcome else str(board.to_move),
        "winner": board.outcome,
        "line": point_names(board.winning_line()),
        "forbidden": [] if board.outcome else point_names(board.forbidden_points()),
        "verdict": verdict_text(board),
    }


def answer(question: Question, folder: ServedFolder) -> dict[str, Any]:
    """The player's move and, from an agent, what it thinks of the position."""
    board = question.board()
    if board.outcome:
        raise IllegalMoveError(f"the game is over: {verdict_text(board)}")
    with closing(_player(question, folder)) as player:
        player.start(board, question.seed)
        if not isinstance(player, Agent):
            return {"move": point_name(player.move(board)), "thought": None}
        best = player.searcher.think(board)
        thought = {
            "score": best.score,
            "plies_to_five": best.plies_to_five,
            "depth": best.depth,
            "nodes": best.nodes,
            "heat": _heat(player, board),
        }
        return {"move": point_name(best.move), "thought": thought}


def _player(question: Question, folder: ServedFolder) -> Player:
    # `player_named` would also start engines and open paths, so it gets built-in names only.
    if question.player not in BUILT_IN:
        raise SettingError(f"player must be one of {', '.join(BUILT_IN)}")
    budget = Budget(depth=question.depth, ms=question.ms)
    if question.run is None:
        if question.generation is not None:
            raise SettingError("a generation needs a run")
        return player_named(question.player, question.rule, budget)
    if question.player != "champion":
        raise SettingError(f"give a run or the player {question.player}, not both")
    return Agent(folder.run(question.run).champion_genome(question.generation), budget)


def _heat(agent: Agent, board: Board) -> dict[str, float]:
    """Each allowed point's priority, from 0 for the middling ones to 1 for the highest."""
    priorities = agent.searcher.priorities(board)
    ranked = sorted(priorities.values()) or [0]
    middle, highest = ranked[len(ranked) // 2], ranked[-1]
    return {
        point_name(point): round((priority - middle) / (highest - middle), 3)
        for point, priority in priorities.items()
        if priority > middle
    }


def _game_in(record: Record) -> dict[str, Any]:
    rule = record.rule or Rule.FREESTYLE
    return vars(record) | {"rule": rule, "moves": point_names(record.moves)}
