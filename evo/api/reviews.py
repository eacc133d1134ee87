"""Reviewing a game."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import islice

from evo.api.matches import PlayerLike, name_or_player
from evo.board.board import Board
from evo.board.rules import Rule
from evo.errors import SettingError
from evo.records.formats import Reader
from evo.records.record import Record
from evo.reviews.analyst import DEFAULT_BUDGET, Analyst
from evo.reviews.judging import judge_moves
from evo.reviews.results import Review, ReviewedMove
from evo.roster import game_for, player_named
from evo.search.budget import Budget
from evo.system.files import FileName, user_path


def review(
    source: FileName | Record | Board,
    game: int = 1,
    *,
    player: PlayerLike = "champion",
    ms: int | None = None,
    rule: str | None = None,
    on_progress: Callable[[ReviewedMove], object] | None = None,
) -> Review:
    """Judge each move of a record, of a board, or of game number `game` in a file.

    `ms` is the time for one search, in place of the player's budget. `rule` overrides the game's.
    Where a file states no size or rule, those that `player` was trained for apply.
    `on_progress` is given the moves as they are judged, from the last to the first.
    """
    judge = name_or_player(player)
    own_size, own_rule = game_for([judge])
    record = _record_of(source, game, Rule.named(rule) if rule else None, own_size)
    if record.rule is None and own_rule is not Rule.FREESTYLE:
        record = replace(record, rule=own_rule)
    if isinstance(judge, str):
        judge = player_named(judge, record.board().rule, DEFAULT_BUDGET)
    analyst = Analyst(judge, None if ms is None else Budget(ms=ms))
    moves = []
    for move in judge_moves(record, analyst):
        moves.append(move)
        if on_progress:
            on_progress(move)
    return Review(record, analyst.name, tuple(reversed(moves)))


def _record_of(
    source: FileName | Record | Board, game: int, rule: Rule | None, size: int
) -> Record:
    if isinstance(source, Record):
        return replace(source, rule=rule or source.rule)
    if isinstance(source, Board):
        if any(colour != ply % 2 for ply, (_, colour) in enumerate(source.stones())):
            raise SettingError("the board's stones were not played in turn, so it holds no game")
        return Record(tuple(source.moves), source.size, rule or source.rule)
    with closing(Reader(rule, size).read(user_path(source))) as records:
        if game < 1 or (record := next(islice(records, game - 1, None), None)) is None:
            raise SettingError(f"{source}: there is no game {game}")
    return record
