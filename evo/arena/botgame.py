"""Two TG bots need no Python between their moves, so their games run in one compiled loop."""

from evo.board.board import Board
from evo.board.position import BLACK, Position
from evo.board.referee import UNDECIDED, judge_move
from evo.compiling.jit import kernel
from evo.players.tg import Ranking, TgBot, choose, read_board, read_move


def finish_bot_game(board: Board, black: TgBot, white: TgBot) -> None:
    ranking = black.ranking_for(board.size)
    board.catch_up(_play_out(ranking, board.position, black.level, white.level))


@kernel
def _play_out(ranking: Ranking, position: Position, black_level: int, white_level: int) -> int:
    read_board(ranking, position)
    while True:
        point = choose(ranking, position, black_level if position.mover == BLACK else white_level)
        verdict = judge_move(position, point)
        if verdict != UNDECIDED:
            return verdict
        read_move(ranking, position, point)
