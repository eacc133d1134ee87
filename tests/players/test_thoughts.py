import evo
from evo.search.budget import Budget


def test_a_player_that_only_moves_has_a_thought():
    class Corner(evo.Player):
        name = "corner"

        def move(self, board):
            self.score = 7
            return board.allowed_points()[0]

    board = evo.Board()
    corner = board.allowed_points()[0]
    assert Corner().think(board, runners_up=2) == evo.Thought(corner, 7, (corner,))


def test_an_agent_thinks_of_the_move_that_it_would_make():
    board = evo.Board(moves=evo.parse_points("h8 h9 j10 g7"))
    mover, thinker = (evo.player("champion1,depth=4") for _ in range(2))
    best = thinker.think(board)
    assert (best.move, best.score, best.depth) == (mover.move(board), mover.score, 4)
    best = thinker.think(board, runners_up=2)
    thoughts = (best, *best.runners_up)
    assert len({thought.move for thought in thoughts}) == 3
    assert all(thought.line[0] == thought.move and thought.nodes for thought in thoughts)


def test_a_budget_holds_for_one_thought():
    board = evo.Board(moves=evo.parse_points("h8 h9 j10 g7"))
    agent = evo.player("champion1,depth=3")
    assert [agent.think(board, Budget(depth=1)).depth, agent.think(board).depth] == [1, 3]
