import math
import random

import pytest

import evo
from evo.arena.ratings import Evidence, Sprt, score_of
from evo.board.points import parse_point
from evo.records.formats import read_records


class Clumsy(evo.Player):
    name = "clumsy"

    def move(self, board):
        return board.moves[0]


class OffBoard(Clumsy):
    def move(self, board):
        return parse_point("z26")


def test_five_to_nil_is_finite_and_proves_little():
    match = evo.match("champion1", "random", 5, workers=1)
    assert (match.wins, match.draws, match.losses) == (5, 0, 0)
    assert -100 < match.elo_interval.low < match.elo < match.elo_interval.high < math.inf


def test_repeats_of_a_game_are_no_more_evidence(tmp_path):
    (tmp_path / "one.txt").write_text("h8i9f7\n")
    once, often = (
        evo.match("champion1", "tg3", games, openings=tmp_path / "one.txt", workers=1)
        for games in (2, 200)
    )
    assert often.distinct_games == 2
    assert often.elo_interval == once.elo_interval


def test_each_opening_is_played_in_order_with_both_colours(tmp_path):
    (tmp_path / "two.txt").write_text("h8i9f7\n0,0, 1,0\n")
    evo.match("tg1", "tg3", 4, openings=tmp_path / "two.txt", save=tmp_path / "g.sgf", workers=1)
    games = [
        (game.black, evo.point_name(game.moves[1])) for game in read_records(tmp_path / "g.sgf")
    ]
    assert games == [("tg1", "i9"), ("tg3", "i9"), ("tg1", "i8"), ("tg3", "i8")]


def test_results_do_not_depend_on_the_workers():
    alone, shared = (evo.match("random", "tg1", 30, seed=5, size=7, workers=n) for n in (1, 2))
    assert alone.games == shared.games


@pytest.mark.parametrize(
    ("player", "cause"), [(Clumsy(), "already taken"), (OffBoard(), "off the")]
)
def test_an_illegal_move_forfeits_and_the_match_goes_on(player, cause):
    match = evo.match(player, "tg1", 4, workers=1)
    assert match.losses == len(match.forfeits) == 4
    assert cause in match.forfeits[0]


@pytest.mark.parametrize(
    ("first", "second", "verdict"), [("champion1", "tg3", True), ("tg1", "champion1", False)]
)
def test_an_sprt_stops_early_with_the_right_answer(first, second, verdict):
    match = evo.match(first, second, 1000, sprt=Sprt(), workers=1)
    assert match.verdict is verdict
    assert len(match.games) < 100


def paired_games(rng, score, bias):
    """The opening favours one colour by `bias`, which pairing cancels."""
    return [float(rng.random() < score + side * bias) for side in (-1, 1)]


@pytest.mark.parametrize(("score", "bias"), [(0.5, 0), (0.5, 0.4), (0.8, 0.1), (0.97, 0)])
def test_the_interval_covers_the_truth_95_times_in_100(score, bias):
    rng, covered = random.Random(0), 0
    for _ in range(600):
        evidence = Evidence()
        for _ in range(50):
            evidence.add(paired_games(rng, score, bias))
        low, high = evidence.interval(evidence.total / evidence.count)
        covered += low <= score <= high
    assert 0.93 <= covered / 600 < 1


@pytest.mark.parametrize(("elo", "truth"), [(0, False), (60, True)])
def test_an_sprt_errs_about_as_rarely_as_it_says(elo, truth):
    rng, sprt, errors = random.Random(1), Sprt(0, 60), 0
    for _ in range(300):
        evidence = Evidence()
        while sprt.verdict(evidence) is None:
            evidence.add(paired_games(rng, score_of(elo), 0.2))
        errors += sprt.verdict(evidence) is not truth
    assert errors / 300 < 0.08


@pytest.mark.parametrize("swap2", [False, True])
def test_the_result_is_split_by_the_colour_that_was_played(swap2):
    match = evo.match("tg2", "unevolved,depth=1", 15, size=7, swap2=swap2, workers=1)
    for colour, other in (("black", "white"), ("white", "black")):
        results = [each.result for each in match.records() if getattr(each, colour) == "tg2"]
        assert results
        assert getattr(match, f"as_{colour}") == tuple(map(results.count, (colour, "draw", other)))


def test_the_command_gives_the_split(cli):
    match = "match", "tg3", "random", "--games", 3
    facts = cli.json(*match)
    assert facts["as_black"] == {"wins": 2, "draws": 0, "losses": 0}
    assert facts["as_white"] == {"wins": 1, "draws": 0, "losses": 0}
    assert "As Black: 2 wins" in cli(*match)


def test_a_record_says_how_many_stones_were_set_before_play(tmp_path):
    (book := tmp_path / "book.txt").write_text("h8i9\nh8i9g7j6\n")
    records = evo.match("tg1", "tg2", 3, openings=book).records()
    assert [record.opening for record in records] == [2, 2, 4]
    match = evo.match("unevolved,depth=1", "tg2", 2, size=9, swap2=True)
    for game, record in zip(match.games, match.records(), strict=True):
        assert record.opening == len(game.moves) - len(game.scores) in (3, 5)
