"""Several lines, live reports, and threads."""

import pytest

import evo
from evo.arena.books import book
from evo.arena.openings import Purpose
from evo.board.rules import Outcome, Rule
from evo.search.budget import Budget
from tests.boards import crowded_game

QUIET = "h8 h9 j10 g7"
FORCED_AND_LOST = "h8 h9 i7 g9 j8 g8 k7 g7 g10 i10 j11 g6"


@pytest.fixture
def four_cores(monkeypatch):
    monkeypatch.setattr("evo.system.machine.usable_cores", lambda: 4)


def test_lines_deepen_together_and_each_depth_is_reported():
    board, reports = evo.Board(moves=QUIET), []
    last = evo.player("champion,nodes=20000").think(board, runners_up=2, on_depth=reports.append)
    assert [report.depth for report in reports] == list(range(1, len(reports) + 1))
    assert len(reports) > 5
    for best in [*reports, last]:
        lines = [best, *best.runners_up]
        assert len({each.move for each in lines}) == 3
        assert {each.depth for each in lines} == {best.depth}
        assert [each.score for each in lines] == sorted((e.score for e in lines), reverse=True)
    assert (last.move, last.score) == (reports[-1].move, reports[-1].score)


def test_a_callback_ends_an_analysis_that_has_no_end():
    agent = evo.player("champion,ms=86400000")
    assert agent.think(evo.Board(moves=QUIET), on_depth=lambda best: best.depth == 3).depth == 3


def test_a_forced_block_is_searched_on_except_in_a_game():
    # This genome's first ply does not see the loss.
    board, agent = evo.Board(moves=FORCED_AND_LOST), evo.player("champion2,nodes=200000")
    played = agent.think(board, in_game=True)
    assert (evo.point_name(played.move), played.chance, played.line) == ("g5", None, (played.move,))
    assert played.nodes < 100
    analysed = agent.think(board)
    assert (analysed.move, analysed.chance) == (played.move, 0)


@pytest.mark.parametrize("nodes", [300, 1000, 3000, 50_000])
def test_a_line_goes_beyond_its_move_wherever_the_search_stops(nodes):
    agent = evo.player(f"champion,nodes={nodes}", "renju")
    openings = ["h8 i7 j6", *book(15, Rule.RENJU, Purpose.EVALUATION)[: 6000 // nodes]]
    for opening in openings:
        board = evo.Board(rule="renju", moves=opening)
        thought = agent.think(board)
        assert len(thought.line) > 1 or thought.depth < 3
        evo.Board(rule="renju", moves=[*board.moves, *thought.line])


def test_the_table_grows_with_the_budget_and_within_the_memory():
    searcher, board = evo.player("champion1,ms=200").searcher, evo.Board(moves=QUIET)

    def megabytes(ms):
        searcher.analyse(board, Budget(ms=ms), on_depth=lambda _: True)
        return searcher._tt.nbytes >> 20

    assert [megabytes(200), megabytes(5000), megabytes(10**6)] == [16, 64, 256]
    searcher.spare_memory = 100 << 20
    assert megabytes(10**6) == 64


def test_every_thread_searches(four_cores):
    agent = evo.player("champion,nodes=200000,threads=4")
    thought = agent.think(evo.Board(moves=QUIET))
    nodes = [int(search["nodes"]) for search in [agent.searcher._search, *agent.searcher._helpers]]
    assert len(nodes) == 4
    assert min(nodes) > 0
    assert thought.nodes == sum(nodes)


@pytest.mark.parametrize("rule", Rule)
def test_a_win_that_threads_claim_is_won(rule, four_cores):
    attacker = evo.player("champion,nodes=4000,threads=4", rule)
    defender, claims = evo.player("champion,nodes=3000", rule), 0
    for seed in range(6):
        for board in crowded_game(seed, 15, rule):
            if board.outcome is None and (attacker.think(board).plies_to_five or 0) > 0:
                break
        if board.outcome is None:
            claims, winner = claims + 1, board.to_move
            while board.outcome is None:
                board.play((attacker if board.to_move is winner else defender).move(board))
            assert board.outcome is Outcome.win_for(winner)
    assert claims > 2


def test_a_match_starts_no_more_threads_than_there_are_cores(monkeypatch, caplog):
    monkeypatch.setattr("evo.api.matches.usable_cores", lambda: 3)
    monkeypatch.setattr("evo.workers.ProcessPool", None)
    assert evo.match("champion,depth=2,threads=2", "random", 2, workers=3).wins == 2
    assert "only 1 of the workers" in caplog.text
    with pytest.raises(evo.EvoError, match="take no threads"):
        evo.match("champion,threads=2", "random", 200, scheduler="scheduler.json")


def test_threads_alone_leave_the_usual_budget():
    assert evo.player("champion,threads=2").budget == Budget(depth=4, threads=2)
    with pytest.raises(evo.EvoError, match="does not search"):
        evo.player("tg3,threads=2")
