"""Routes for the board. The page keeps its game and sends it whole, so the server keeps none."""

import random
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Request, Response
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from evo.board.board import Board
from evo.board.points import MAX_POINTS, parse_point, point_name, point_names
from evo.board.rules import DEFAULT_SIZE, MAX_SIZE, MIN_SIZE, Colour, Outcome, Rule
from evo.errors import IllegalMoveError, NotationError, SettingError
from evo.players.agent import Agent, agents_answer
from evo.players.levels import would_resign
from evo.players.player import Player, Thought
from evo.records.decoding import DEFAULT_ENCODING
from evo.records.formats import Reader
from evo.records.playok import is_playok
from evo.records.record import Puzzle, Record
from evo.records.rows import Rows
from evo.records.sgf import main_line_of, sgf_text
from evo.report.fouls import foul_name
from evo.report.verdict import verdict_text
from evo.roster import BUILT_IN, SHIPPED, genome_named, player_named
from evo.search.budget import Budget
from evo.system.machine import usable_cores
from evo.web.folder import ServedFolder
from evo.web.searches import Enlist, Searches

DEFAULT_MS = 500
LONGEST_MS = 10_000

Name = Annotated[str, Field(max_length=1000)]
ShippedName = Literal[*SHIPPED]  # type: ignore[valid-type]
PointName = Annotated[str, Field(max_length=20)]
PointNames = Annotated[list[PointName], Field(max_length=MAX_POINTS)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class SetUp(Body):
    """The stones of a puzzle, which stand before its moves."""

    black: PointNames = []
    white: PointNames = []
    to_move: Literal["black", "white"] = "black"


class SentGame(Body):
    size: int = DEFAULT_SIZE
    rule: Rule = Rule.FREESTYLE
    setup: SetUp | None = None
    moves: PointNames = []

    def record(self) -> Record:
        moves = tuple(map(parse_point, self.moves))
        if self.setup is None:
            return Record(moves, self.size, self.rule)
        names = zip(Colour, (self.setup.black, self.setup.white), strict=True)
        stones = tuple((parse_point(name), colour) for colour, own in names for name in own)
        first_mover = Colour[self.setup.to_move.upper()]
        return Puzzle(moves, self.size, self.rule, stones=stones, first_mover=first_mover)

    def board(self) -> Board:
        return self.record().board()


class Question(SentGame):
    player: Name = "champion"
    run: Name | None = None  # whose champion plays, in place of the shipped one
    generation: int | None = Field(default=None, ge=0)
    ms: int = Field(default=DEFAULT_MS, ge=1, le=LONGEST_MS)
    depth: int | None = None
    seed: int = 0
    in_game: bool = False  # an only move is then played at once
    must_add: bool = False  # in Swap2, once the choice to add two stones has been made

    def in_own_game(self, folder: ServedFolder) -> Self:
        """A run plays the size and the rule that it was trained for, unless others are given."""
        if self.run is None:
            return self
        unstated = {"size", "rule"} - self.model_fields_set
        return self.model_copy(update=folder.run(self.run).settings.model_dump(include=unstated))


class NamedGame(SentGame):
    black: Name = ""
    white: Name = ""
    comment: str = ""  # a record's may be as long as its file
    forfeit: str = ""
    result: Outcome | None = None  # for a game that the board does not decide
    resigned: bool = False
    result_text: Name = ""
    opening: int = Field(default=0, ge=0)
    sgf: str = ""  # as a file had it

    def named_record(self) -> Record:
        outcome, record = self.board().outcome, self.record()
        facts = self.model_dump(include=NamedGame.model_fields.keys() - SentGame.model_fields)
        facts |= {"result": self.result or outcome, "resigned": self.resigned and not outcome}
        main_line_of(record := replace(record, **facts))  # which refuses a broken `sgf`
        return record


class RecordFile(Body):
    name: Name | None = None  # none for pasted text
    text: str = ""
    content: Base64Bytes = b""  # in place of `text`, for a file in any encoding or in none
    encoding: Name = DEFAULT_ENCODING
    rule: Rule | None = None
    usual_rule: Rule = Rule.FREESTYLE  # like `size`, for a file that states none
    size: int = Field(default=DEFAULT_SIZE, ge=MIN_SIZE, le=MAX_SIZE)
    rows: Rows = Rows.DOWN


def game_routes(folder: ServedFolder, searches: Searches) -> APIRouter:
    routes = APIRouter()

    @routes.get("/players")
    def list_players() -> dict[str, Any]:
        return {"built_in": BUILT_IN, "runs": list(folder.runs()), "cores": usable_cores()}

    @routes.get("/players/{run:path}")
    def describe_player(run: str) -> dict[str, Any]:
        found = folder.run(run)
        return {"generation": found.generation} | found.settings.model_dump(
            include={"size", "rule"}
        )

    @routes.post("/position")
    def judge_position(game: SentGame) -> dict[str, Any]:
        position = position_of(game.board())
        if game.setup:
            set_up = len(game.setup.black) + len(game.setup.white)
            position |= {"setup": game.setup, "moves": position["moves"][set_up:]}
        return position

    @routes.post("/move")
    async def choose_move(question: Question, request: Request) -> dict[str, Any]:
        return await searches.run(request, partial(answer, question, folder))

    @routes.post("/swap2")
    async def bargain(question: Question, request: Request) -> dict[str, Any]:
        return await searches.run(request, partial(_swap2_answer, question, folder))

    @routes.post("/sgf")
    def write_sgf(game: NamedGame) -> Response:
        text = sgf_text([game.named_record()])
        return Response(text, media_type="application/x-go-sgf; charset=utf-8")

    @routes.post("/records")
    def read_record_file(file: RecordFile) -> dict[str, Any]:
        warnings: list[str] = []
        encoding = file.encoding if file.content else DEFAULT_ENCODING
        reader = Reader(file.rule, file.size, encoding, file.rows, warnings.append)
        try:
            records = reader.parse(file.content or file.text.encode(errors="replace"), file.name)
        except NotationError as error:
            raise NotationError(_without_flags(str(error))) from None
        games = [_game_in(record, file.usual_rule) for record in records]
        warnings = list(map(_without_flags, warnings))
        return {"games": games, "warnings": warnings, "is_playok": is_playok(file.text)}

    return routes


def position_of(board: Board) -> dict[str, Any]:
    """All that a page needs to draw a board."""
    forbidden = [] if board.outcome else board.forbidden_points()
    return {
        "size": board.size,
        "rule": board.rule,
        "moves": point_names(board.moves),
        "to_move": None if board.outcome else str(board.to_move),
        "winner": board.outcome,
        "line": point_names(board.winning_line()),
        "forbidden": point_names(forbidden),
        "fouls": {point_name(point): foul_name(board, point) for point in forbidden},
        "verdict": verdict_text(board),
    }


def answer(
    question: Question, folder: ServedFolder, enlist: Enlist = lambda _: None
) -> dict[str, Any]:
    """The player's move and, from an agent, what it thinks of the position."""
    question = question.in_own_game(folder)
    board = question.board()
    if board.outcome:
        raise IllegalMoveError(f"the game is over: {verdict_text(board)}")
    with closing(_player(question, folder)) as player:
        player.start(board, question.seed)
        enlist(player)
        best = player.think(board, in_game=question.in_game)
        if best.depth is None:
            resignation = {"resigns": True} if would_resign(player) else {}
            return {"move": point_name(best.move), "thought": None} | resignation
        heat = _heat(player, board) if isinstance(player, Agent) else {}
        return {"move": point_name(best.move), "thought": facts_of(best) | {"heat": heat}}


def facts_of(thought: Thought) -> dict[str, Any]:
    figures = ("score", "chance", "plies_to_five", "depth", "nodes")
    return {name: getattr(thought, name) for name in figures} | {"line": point_names(thought.line)}


def _swap2_answer(question: Question, folder: ServedFolder, enlist: Enlist) -> dict[str, Any]:
    """A player that cannot weigh a position is advised by the champion."""
    if question.setup:
        raise SettingError("Swap2 begins on an empty board")
    question = question.in_own_game(folder)
    board, agent = question.board(), _player(question, folder)
    if not isinstance(agent, Agent):
        agent = Agent(genome_named("champion", board.rule), _budget(question))
    agent.start(board, 0)
    enlist(agent)
    stones, takes = agents_answer(agent, board, random.Random(question.seed), question.must_add)
    return {"stones": point_names(stones), "takes": None if takes is None else str(takes)}


def _budget(question: Question) -> Budget:
    return Budget(depth=question.depth, ms=question.ms)


def _player(question: Question, folder: ServedFolder) -> Player:
    # `player_named` would also start engines and open paths, so it gets built-in names only.
    if question.player not in BUILT_IN:
        raise SettingError(f"player must be one of {', '.join(BUILT_IN)}")
    budget = _budget(question)
    if question.run is None:
        if question.generation is not None:
            raise SettingError("a generation needs a run")
        return player_named(question.player, question.rule, budget)
    if question.player != "champion":
        raise SettingError(f"give a run or the player {question.player}, not both")
    return Agent(folder.run(question.run).champion(question.generation), budget)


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


def _game_in(record: Record, usual_rule: Rule) -> dict[str, Any]:
    game = vars(record) | {
        "rule": record.rule or usual_rule,
        "moves": point_names(record.moves),
    }
    if isinstance(record, Puzzle):
        del game["stones"], game["first_mover"]
        game["setup"] = {"to_move": str(record.first_mover)} | {
            str(colour): [point_name(point) for point, owner in record.stones if owner is colour]
            for colour in Colour
        }
    return game


def _without_flags(message: str) -> str:
    """The page has a field for each flag that a reader's message may name."""
    return message.replace("--encoding", "encoding").replace("--rule", "rule")
