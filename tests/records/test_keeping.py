"""A game that is converted or reviewed keeps all that its file had."""

from dataclasses import replace

import pytest
from sgfmill.sgf_grammar import parse_sgf_game

import evo
from evo.board.points import parse_points
from evo.board.rules import Outcome, Rule
from evo.records.formats import Reader, write_records
from evo.records.record import Record
from evo.records.sgf import parse_sgf, sgf_text
from evo.reviews.notes import reviews_sgf

ROOT = "FF[4]GM[4]CA[UTF-8]SZ[15]EV[Club]DT[2020-01-02]RU[Free-style]RE[B+Resign]"
# White ignores a three at move 6.
GAME = (
    f"(;{ROOT}C[Reviewed by Ann.];B[hh]C[a \\] b];W[hi]TR[aa][bb]"
    "(;B[ih];W[ii];B[jh](;W[aa]BM[1]C[oops];B[kh];W[];)(;W[gh]C[mine](;B[kh])(;B[aa])))"
    "(;B[gg]N[other]))"
)


def tree(text):
    """As sgfmill sees it."""

    def plain(found):
        return found.sequence, list(map(plain, found.children))

    return plain(parse_sgf_game(text.encode()))


def reviewed(text, **options):
    (record,) = parse_sgf(text, "a.sgf")
    return reviews_sgf([evo.review(record, player="champion1,nodes=2000")], **options)


def test_a_converted_game_is_the_same_tree():
    assert tree(sgf_text(parse_sgf(GAME, "a.sgf"))) == tree(GAME)


def test_only_the_facts_that_changed_are_written_anew():
    (record,) = parse_sgf("(;GM[1]CA[gbk]5A[aa];RU[caro]PB[a];B[hh]C[x])", "a.sgf", Rule.RENJU)
    text = sgf_text([replace(record, result=Outcome.BLACK)]).replace("\n", "")
    assert text == "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[4]PB[a]RE[B+]5A[aa];;B[hh]C[x])"


def test_a_game_cut_short_keeps_what_came_before():
    (record,) = parse_sgf(GAME, "a.sgf")
    kept = GAME[: GAME.index(";W[ii]")] + ")(;B[gg]N[other]))"
    assert tree(sgf_text([replace(record, moves=record.moves[:3])])) == tree(kept)


def test_a_review_adds_to_it_and_a_second_adds_nothing():
    once = reviewed(GAME)
    for part in ("EV[Club]DT[2020-01-02]RU[Free-style]", "C[Reviewed by Ann.\n\nReviewed by cham"):
        assert part in once
    for part in ("C[a \\] b\n\n", "TR[aa][bb]", "BM[1]C[oops\n\nBlunder.", "(;B[gg]N[other])"):
        assert part in once
    assert "(;W[gh]C[mine](;B[kh])(;B[aa]))\n(;W[" in once
    assert tree(reviewed(once)) == tree(once)


def test_a_later_review_replaces_its_own_notes_but_not_what_was_added_to_them():
    earlier = "(;B[hh]DO[]AM[DO]C[Inaccuracy. Black's chance: 1%. a1 was better.\nNo!])"
    lines = "(;B[aa]C[Black's chance: 2%.];W[bb])(;B[cc]C[Black's chance: 3%.];W[dd]C[mine])"
    text = reviewed(f"(;C[Reviewed by x. No mistake was found.]{earlier}{lines})")
    assert not any(part in text for part in ("Reviewed by x", "DO[", "a1 was", "B[aa]"))
    assert all(part in text for part in ("No!", "W[dd]C[mine]"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sgf", "(;AB[hh][gg]AW[ii];W[aa])"),
        ("a.sgf", "(;B[hh]C[opening move];W[ii]C[opening move];B[gg]C[opening move];W[aa]C[9ms])"),
        ("a.psq", "Piskvorky 15x15, 0:0, 0\n8,8,0\n9,9,0\n7,7,0\n1,1,50"),
        ("a.txt", "1. h8 i7 2. g9 white 3. -- a15"),
    ],
)
def test_set_stones_are_known_as_an_opening_and_stay_so(name, text):
    (record,) = Reader().parse(text.encode(), name)
    assert (record.moves, record.opening) == (tuple(parse_points("h8 i9 g7 a1")), 3)
    assert parse_sgf(reviewed(sgf_text([record])), name)[0].opening == 3


def test_playoks_event_and_date_reach_sgf():
    games = Reader().parse(b'[Event "Cup"]\n[Site "?"]\n[Date "2020.01.02"]\n1. h8', "a.txt")
    assert "EV[Cup]DT[2020-01-02]\n;B[hh]" in sgf_text(games)


def test_a_format_that_cannot_keep_it_says_so(tmp_path, caplog):
    write_records(tmp_path / "a.psq", [Record(tuple(parse_points("h8")))])
    assert not caplog.text
    write_records(tmp_path / "a.psq", parse_sgf(GAME, "a.sgf"))
    assert "only .sgf keeps a game's comments" in caplog.text


@pytest.mark.parametrize(("declared", "written"), [("白胜", "白胜"), ("?", "W+")])
def test_a_result_in_other_words_is_not_replaced_by_the_boards(declared, written):
    (record,) = Reader(warn=print).parse(f"(;RE[{declared}])".encode(), "a.sgf")
    assert f"RE[{written}]" in sgf_text([replace(record, result=Outcome.WHITE)])
