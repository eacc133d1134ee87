from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sgfmill import sgf as sgfmill

from evo.board.points import coordinates, parse_points, point_names
from evo.board.rules import Outcome, Rule
from evo.errors import NotationError
from evo.records.record import Record
from evo.records.sgf import parse_sgf, sgf_text

# SGF turns other white space into these two.
texts = st.text(st.sampled_from("]\\[\n ;():") | st.characters(exclude_categories=("Cc", "Cs")))


@given(
    texts, texts, texts, texts, st.sampled_from([None, *Rule]), st.sampled_from([None, *Outcome])
)
def test_every_field_survives(black, white, forfeit, comment, rule, result):
    moves = tuple(parse_points("t20 a1 j10"))
    games = [Record(moves, 20, rule, black, white, result, forfeit, comment), Record(())]
    assert parse_sgf(sgf_text(games), "a.sgf") == games


def test_sgfmill_reads_what_is_written():
    moves = tuple(parse_points("c2 t20 a19"))
    record = Record(moves, 20, Rule.RENJU, "é]\\", "b", Outcome.WHITE, "hung", "x\n];B[aa]")
    game = sgfmill.Sgf_game.from_bytes(sgf_text([record]).encode())
    root, *nodes = game.get_main_sequence()
    found = [root.get(name) for name in ("GM", "RU", "PB", "RE", "C")]
    assert found == [4, "4", record.black, "W+F", record.comment]
    assert [node.get_move() for node in nodes] == [
        (colour, (19 - row, column))
        for colour, (column, row) in zip("bwb", map(coordinates, moves), strict=True)
    ]


def test_a_name_that_is_not_unicode_is_still_written():
    record = Record((), black="a\udcff")
    assert parse_sgf(sgf_text([record]), "a.sgf") == [replace(record, black="a?")]


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("(;GM[1]RU[Japanese];B[hh];W[ia])", "h8 i1"),
        ("(;B[hh](;W[ii](;B[aa])(;B[bb]))(;W[jj];B[cc]))", "h8 i9 a1"),
        ("(;B[hh];W[ii];)", "h8 i9"),
        ("(;B[hh];W[];B[tt])", "h8"),
        ("(;SZ[20:20];B[tt])", "t20"),
        ("(;AB[aa][bb]AW[cc];W[dd])", "a1 c3 b2 d4"),
        ("A game (a good one):\n( ;Black [hh] C[;W[aa\\])]\n)\nbye", "h8"),
    ],
)
def test_forms_found_in_real_files(text, moves):
    (record,) = parse_sgf(text, "a.sgf")
    assert point_names(record.moves) == moves.split()


def test_the_callers_rule_wins_but_the_files_size_does():
    first, second = parse_sgf("(;SZ[9]RU[8])(;RU[Renju])", "a.sgf", Rule.STANDARD, size=20)
    assert (first.size, second.size) == (9, 20)
    assert first.rule is second.rule is Rule.STANDARD
    assert parse_sgf("(;RU[Renju])", "a.sgf") == [Record((), 15, Rule.RENJU)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(;)\n(;B[hh]\n;W[ii]", "line 2: the game that starts here has no closing ')'"),
        ("(;B[hh]\n;W[ii", "line 2: a value has no closing ']'"),
        ("(;B[hh]\n;W ii)", "line 2: 'W ii)' is not a property"),
        ("(;)\n;B[hh])", "line 2: 'B[' stands outside any game"),
        ("(;B[hh](\nW[ii]))", "line 2: property W needs a ';'"),
        ("(;C[a\nb]\n;B[hh]\n;W[hh])", "line 4: h8 is already taken"),
        ("(;\n;B[pa])", "line 2: p1 is off the 15×15 board"),
        ("(;B[h8])", "line 1: 'B[h8]' is not a move"),
        ("(;B[hh]\n;B[ii])", "line 2: 'B[ii]' is out of turn: white is to move"),
        ("(;B[hh];W[];B[ii])", "line 1: 'W[]' is a pass"),
        ("(;B[hh];AE[hh])", "line 1: AE takes stones off"),
        ("(;\nSZ[99])", "line 2: size must be from 5 to 26"),
        ("(;SZ[15:9])", "line 1: SZ must be the size of a square board"),
        ("(;RU[8])", "line 1: rule 8 is not supported"),
        (
            "(;B[aa];W[ac];B[ba];W[bc];B[ca];W[cc];B[da];W[dc];B[ea]\n;W[ec])",
            "line 2: e3 comes after the end of the game",
        ),
    ],
)
def test_a_fault_names_its_file_line_and_cause(text, cause):
    with pytest.raises(NotationError) as refusal:
        parse_sgf(text, "a.sgf")
    assert str(refusal.value).startswith(f"a.sgf, {cause}")
