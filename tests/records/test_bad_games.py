"""One bad game never costs the others."""

import pytest

from evo.board.points import point_names
from evo.board.rules import Outcome, Rule
from evo.errors import NotationError
from evo.records.formats import Reader
from evo.records.sgf import sgf_text

GOOD_SGF = "(;FF[4]SZ[15];B[hh];W[ii];B[gg])\n"
ARCHIVE = "<database><games>{}</games></database>"


def read(name, text):
    warnings = []
    return Reader(warn=warnings.append).parse(text.encode(), name), warnings


def rif(*games):
    return ARCHIVE.format("".join(f"<game><move>{moves}</move></game>" for moves in games))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("a.sgf", f"{GOOD_SGF}(;FF[4];B[hh];W[ii]{rest})\n{GOOD_SGF}")
            for rest in (";B[];W[aa]", ";B[tt];W[aa]", ";B[h8]", ";B[hh]", ";W[aa]", ";B[zz]")
        ),
        *(("a.rif", rif("h8 h9 g7", f"h8 h9 {bad} g7", "h8 h9 g7")) for bad in ("--", "h8", "?")),
        ("a.xml", rif("h8 h9 g7", "h8 h9 z99", "h8 h9 g7")),
        ("a.pos", "h8h9g7\nh8h9?g7\nh8h9g7"),
        ("a.txt", "1. h8 h9 2. g7 1-0\n1. h8 h9 2. xx 1-0\n1. h8 h9 2. g7 1-0"),
    ],
)
def test_a_game_is_cut_at_its_bad_move(name, text):
    games, (warning,) = read(name, text)
    assert [len(game.moves) for game in games] == [3, 2, 3]
    assert "stops at move 2" in warning


@pytest.mark.parametrize(
    "wreck", ["(;FF[4]SZ[99];B[hh])", "(;FF[4]RU[caro])", "(;FF[4];B[hh];W[ii]", ";B[hh];W[ii])"]
)
@pytest.mark.parametrize("place", range(3))
def test_a_game_that_cannot_be_read_at_all_is_left_out(wreck, place):
    games, (warning,) = read("a.sgf", f"{GOOD_SGF * place}{wreck}\n{GOOD_SGF * (2 - place)}")
    assert [point_names(game.moves) for game in games] == [["h8", "i9", "g7"]] * 2
    assert f"line {place + 1}" in warning
    assert "left out" in warning


def test_a_lone_game_is_cut_at_a_pass_but_refused_for_a_mistake():
    (game,), (warning,) = read("a.sgf", "(;RU[5];B[hh];W[ig];B[gf];W[tt];B[jj])")
    assert (len(game.moves), game.rule) == (3, Rule.RENJU)
    assert "is a pass" in warning
    with pytest.raises(NotationError, match="already taken"):
        read("a.sgf", "(;B[hh];W[hh])")


@pytest.mark.parametrize(
    ("text", "result", "is_understood"),
    [
        ("W+F", Outcome.WHITE, True),
        ("B+Time", Outcome.BLACK, True),
        ("Void", None, True),
        ("白胜", None, False),
    ],
)
def test_a_results_own_words_are_kept(text, result, is_understood):
    (game,), warnings = read("a.sgf", f"(;RE[{text}];B[hh])")
    assert game.result is result
    assert f"RE[{text}]" in sgf_text([game])
    assert len(warnings) == (not is_understood)
