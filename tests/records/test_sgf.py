from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sgfmill import sgf as sgfmill

from evo.board.points import coordinates, parse_points, point_names
from evo.board.rules import Colour, Outcome, Rule
from evo.errors import NotationError
from evo.records.record import Puzzle, Record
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
        ("(;5A[ff][gg]AE[]AE[kk];B[hh];W[resign])", "h8"),
        ("(;PL[B];B[hh]PL[W];PL[W]W[ii];PL[B])", "h8 i9"),
        ("(;B[hh];AW[ii];B[aa])", "h8 i9 a1"),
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
        ("\n(;B[hh]\n;W[ii]", "line 2: the game that starts here has no closing ')'"),
        ("(;B[hh]\n;W[ii", "line 2: a value has no closing ']'"),
        ("(;B[hh]\n;W ii)", "line 2: 'W ii)' is not a property"),
        ("\n;B[hh])", "line 2: 'B[' stands outside any game"),
        ("(;B[hh](\nW[ii]))", "line 2: property W needs a ';'"),
        ("(;C[a\nb]\n;B[hh]\n;W[hh])", "line 4: h8 is already taken"),
        ("(;\n;B[pa])", "line 2: p1 is off the 15×15 board"),
        ("(;B[h8])", "line 1: 'B[h8]' is not a move"),
        ("(;B[hh]\n;B[ii])", "line 2: 'B[ii]' is out of turn: white is to move"),
        ("(;AB[hh]AW[gh:ih])", "line 1: h8 is set up in both colours"),
        ("(;AB[aa:pa])", "line 1: 'aa:pa' is off the 15×15 board"),
        ("(;AB[a1])", "line 1: 'a1' is not a point"),
        ("(;AB[aa][bb]PL[B]\n;B[bb])", "line 2: b2 is already taken"),
        ("(;PL[red])", "line 1: 'PL[red]' names neither B nor W"),
        ("(;W[hh])", "line 1: 'W[hh]' is out of turn"),
        ("(;RU[Caro])", "line 1: rule caro is not supported"),
        ("(;B[hh](;W[ii])\n(;W jj))", "line 2: 'W jj))' is not a property"),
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


@pytest.mark.parametrize(
    ("properties", "black", "white", "to_move"),
    [
        ("AB[aa]AW[bb]PL[W]", "a1", "b2", "white"),
        ("PL[W]", "", "", "white"),
        ("AB[aa][ca][ea]AW[hh]PL[B]", "a1 c1 e1", "h8", "black"),
        ("AB[aa][ca][ea]", "a1 c1 e1", "", "white"),
        (";AB[ba:aa]AW[mm:nn]", "a1 b1", "m13 n13 m14 n14", "black"),
        ("AB[aa][ca];B[ea];W[hh]", "a1 c1 e1", "h8", "black"),
        (";B[aa];W[bb];B[cc];AE[aa]AB[bb]PL[B];B[aa]", "a1 b2 c3", "", "white"),
        (";B[aa];PL[B]", "a1", "", "black"),
        # Dealt out in turn, g8 would be a double three.
        ("RU[4]AB[eh][fh][gf][gg][gh]AW[aa][ca][ea][ga]", "e8 f8 g6 g7 g8", "a1 c1 e1 g1", "white"),
    ],
)
def test_a_puzzle_is_a_position_and_survives_saving(properties, black, white, to_move):
    (puzzle,) = parse_sgf(f"(;{properties})", "a.sgf")
    assert isinstance(puzzle, Puzzle)
    for record in (puzzle, *parse_sgf(sgf_text([puzzle]), "a.sgf")):
        board = record.board()
        stones = dict.fromkeys(parse_points(black), Colour.BLACK)
        assert dict(board.stones()) == stones | dict.fromkeys(parse_points(white), Colour.WHITE)
        assert (str(board.to_move), board.outcome) == (to_move, None)


@pytest.mark.parametrize(
    ("properties", "result"),
    [
        ("RE[B+Draw]", "draw"),
        ("RE[Draw]", "draw"),
        ("RE[0]", "draw"),
        ("RE[ w+R]", "white"),
        ("RE[Black wins]", "black"),
        ("RE[Void]", None),
        ("RE[0-1]", None),
        (";B[hh];W[resign]", "black"),
        (";B[hh];W[ii]RE[W+T]", "white"),
    ],
)
def test_results(properties, result):
    assert parse_sgf(f"(;{properties})", "a.sgf")[0].result == result


def test_game_information_may_stand_in_the_second_node():
    (record,) = parse_sgf("(;PB[];SZ[9]PB[a]PW[b]RU[renju]C[c];B[aa]C[move])", "a.sgf")
    assert record == Record(tuple(parse_points("a1")), 9, Rule.RENJU, "a", "b", comment="c")


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        *((name, Rule.RENJU) for name in ("RIF", "Soosyrv-8", "Taraguchi-10", "Standard renju")),
        ("Free-style", Rule.FREESTYLE),
        ("Standard Gomoku", Rule.STANDARD),
        ("Japanese", None),
    ],
)
def test_a_rule_is_known_by_name_or_gets_a_warning(name, rule):
    warnings = []
    assert parse_sgf(f"(;RU[{name}])", "a.sgf", warn=warnings.append)[0].rule is rule
    assert [name in warning for warning in warnings] == ([] if rule else [True])


@pytest.mark.parametrize(
    ("properties", "written"),
    [
        ("RE[W+Resign]", "RE[W+R]"),
        (";B[hh];W[resign]", "RE[B+R]"),
        ("RE[W+T]", "RE[W+T]"),
        ("RE[W+R]FR[it hung]", "RE[W+F]"),
    ],
)
def test_a_resignation_is_kept(properties, written):
    (record,) = parse_sgf(f"(;{properties})", "a.sgf")
    assert written in sgf_text([replace(record, sgf="")])
    assert record.resigned == written.endswith("R]")
