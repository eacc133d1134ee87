import pytest

import evo
from evo.board.points import parse_points, point_names
from evo.board.rules import Colour
from evo.records.record import Puzzle, Record
from evo.reviews.notes import ending, remark, summary
from evo.reviews.results import ReviewedMove, Verdict
from evo.search.solver import solve
from tests.boards import parse_records, setup

JUDGE = "champion1,nodes=5000"


def reviewed(moves, rule="freestyle"):
    return evo.review(evo.Board(rule=rule, moves=parse_points(moves)), player=JUDGE)


def judged(black, white, move, to_move="black", rule="freestyle"):
    board = setup(black, white, to_move, rule=rule)
    stones = {"stones": tuple(board.stones()), "first_mover": board.to_move}
    puzzle = Puzzle(tuple(parse_points(move)), rule=board.rule, **stones)
    return evo.review(puzzle, player=JUDGE).moves[0]


def test_a_game_turns_where_a_three_was_ignored():
    review = reviewed("h8 h9 i8 i9 j8 a1 k8 l8 g8")
    turn = review.turning_point
    assert (turn.number, turn.verdict, turn.black_wins) == (6, "blunder", 1)
    assert point_names([turn.best])[0] in ("g8", "k8")
    assert turn.black_wins_at_best < 0.9
    assert [move.verdict for move in review.moves[6:]] == ["best"] * 3


@pytest.mark.parametrize(("move", "off"), [("g8", 0), ("k8", 0), ("l8", 1)])
def test_any_win_that_is_as_quick_is_best(move, off):
    found = judged("h8 i8 j8 l9 l10", "a1 c1 e1", move)
    verdict = "slower_win" if off else "best"
    assert (found.verdict, found.black_wins, found.moves_off) == (verdict, 1, off)


def test_a_missed_win_comes_with_its_proof():
    found = judged("h8 i8 j8", "a1 h9", "a15")
    board = setup("h8 i8 j8", "a1 h9")
    for point in found.line:
        board.play(point)
    assert (found.verdict, found.black_wins_at_best, board.outcome) == ("missed_win", 1, "black")
    assert found.black_wins < 1


@pytest.mark.parametrize(("move", "verdict"), [("l8", "best"), ("a15", "inaccuracy")])
def test_a_lost_side_should_still_block_a_four(move, verdict):
    found = judged("h8 i8 j8 k8 e3 f3 g3", "g8", move, to_move="white")
    assert (found.verdict, found.black_wins, point_names([found.best])) == (verdict, 1, ["l8"])


def test_a_foul_is_a_mistake():
    found = judged("h8 i8 g9 g10", "j8 g11 i9 i10", "g8", rule="renju")
    assert (found.black_wins, found.verdict.is_mistake) == (0, True)


def test_a_four_that_only_puts_off_a_loss_is_no_better_move():
    found = judged("h8 i8 j8 j9 j10", "a1 b1 c1", "k8", to_move="white")
    assert (found.verdict.is_mistake, found.black_wins_at_best) == (False, 1)


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_reviews_of_weak_games_hold_together(rule):
    verdicts = set()
    for record in evo.match("level2", "level3", 4, rule=rule, workers=1).records():
        review = evo.review(record, player=JUDGE)
        assert review.moves[-1].black_wins == review.result.score_for(Colour.BLACK)
        for move in review.moves:
            verdicts.add(move.verdict)
            before = record.moves[: move.number - 1]
            assert (move.best == move.point) == (move.verdict in ("best", "opening"))
            assert move.cost >= 0
            end = evo.Board(rule=rule, moves=(*before, *move.line))
            if move.verdict == "missed_win":
                assert end.outcome.score_for(move.colour) == 1
                assert solve(evo.Board(rule=rule, moves=before), nodes=10**6).win
    assert {"best", "good", "blunder", "missed_win"} <= verdicts


def test_a_review_repeats_and_reports_from_the_last_move():
    board, seen = evo.Board(moves=parse_points("h8 h9 j10 g7 i9 k11")), []
    review = evo.review(board, player=JUDGE, on_progress=seen.append)
    assert review == evo.review(board, player=evo.player(JUDGE))
    assert tuple(reversed(seen)) == review.moves
    assert len(board.moves) == 6


def test_a_mistake_that_was_made_good_is_not_the_turn():
    review = reviewed("h8 h9 i8 i9 j8 a1 a15 k8 o15 j9 o1 k9")
    assert review.moves[5].verdict == "blunder"
    assert review.turning_point.colour is Colour.BLACK


def test_a_mistake_that_leaves_its_side_ahead_is_not_the_turn():
    moves = tuple(parse_points("n8 h8 a1"))
    chances = [("blunder", 0.55, 0.9), ("best", 0.2, 0.2), ("inaccuracy", 0.05, 0.2)]
    judgements = tuple(
        ReviewedMove(ply + 1, Colour(ply % 2), moves[ply], Verdict(verdict), *figures, moves)
        for ply, (verdict, *figures) in enumerate(chances)
    )
    assert evo.Review(Record(moves), "", judgements).turning_point.number == 3


def test_a_game_of_no_moves():
    review = evo.review(Record(()), player=JUDGE)
    assert (review.moves, review.turning_point) == ((), None)


def test_a_slower_win_and_a_lost_game_are_called_so():
    review = evo.review(evo.Board(moves="g8 a1 h8 c1 i8 o15 a15 o1 j8 k8 f8"))
    dawdling = review.moves[6]
    assert (dawdling.verdict, point_names([dawdling.best])[0] in ("f8", "j8")) == (
        "slower_win",
        True,
    )
    assert remark(dawdling, 15).endswith(f"wins {dawdling.moves_off} moves sooner")
    assert review.moves[9].was_lost


def test_ignoring_a_three_in_a_lost_game_is_not_good():
    found = judged("h8 i8 j8 d3 d4 d5", "a1 c1 e1 o3 o5", "o15", to_move="white")
    assert (found.verdict, found.was_lost, found.moves_off) == ("already_lost", True, 2)
    assert remark(found, 15).endswith("holds out 2 moves longer")


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (
            "RE[W+T];B[hh];W[aa];B[ii]",
            "White won in 3 moves, on time. No mistake decided the game:",
        ),
        (
            "RE[W+];B[hh];W[aa];B[ii]",
            "as the record says. No mistake decided the game: Black ended",
        ),
        ("RE[B+R];B[hh];W[hi];B[ih];W[ii];B[jh];W[aa]", "resignation. The game turned at move 6"),
        ("RE[0];B[hh];W[hi];B[ih];W[ii];B[jh];W[aa];B[ao];W[kh]", "The game turned at move 7"),
        (
            "AB[hh][ih][jh]AW[aa][ca][ea];B[kh];W[lh];B[gh]",
            "with five in a row. No mistake decided the game: the opening left White 0%.",
        ),
        ("RU[4]AB[eh][fh][gf][gg]AW[aa][ca][ea][ga];B[gh]", "by Black's forbidden move. The game"),
    ],
)
def test_it_says_who_won_and_how_and_whether_a_mistake_decided(game, words):
    review = evo.review(*parse_records(f"(;{game})", "a.sgf"), player=JUDGE)
    assert words in f"{ending(review)} {summary(review)}"
    assert (review.turning_point is None) == ("No mistake" in words)
    assert {move.verdict for move in review.moves[: review.record.opening]} <= {"opening"}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "turn"), [("5_0_7_1", None), ("1_3_4_1", 18)])
def test_gomocups_set_openings_and_losses_off_the_board_are_no_turn(corpus, name, turn):
    review = evo.review(corpus / f"games/standard/{name}.psq")
    assert getattr(review.turning_point, "number", None) == turn
