"""Moves as people write them down, in a file or pasted."""

import pytest

from evo.board.points import point_names
from evo.board.rules import Rule
from evo.errors import NotationError
from evo.records.formats import Reader
from evo.records.rows import Rows

MOVES = ["h8", "i9", "g7", "h6", "j10"]
either_way = pytest.mark.parametrize("name", ["a.txt", "a.pos", None])


def read(text, name, **options):
    return Reader(warn=pytest.fail, **options).parse(text.encode(), name)


@either_way
@pytest.mark.parametrize(
    "text",
    [
        "1. h8 i9\n2. g7 h6\n3. j10",
        "1.H8 I9 2.G7 H6 3.J10 *",
        "# club night\n1) h8, i9  # the usual\n\n2) g7, h6\r\n3) j10\n",
        "1. h8\n2. i9\n3. g7\n4. h6\n5. j10\n6.",
        "1. h8    4. h6\n2. i9    5. j10\n3. g7",
        "1. h8 i9\t3. j10 *\n2. g7 h6",
        "1 h8 i9\n2 g7 h6\n3 j10",
        "1. h8 1... i9 2. g7 2... h6 3. j10",
        "1. h8i9 2. g7\nh6 3. j10.",
        "h8 i9\ng7 h6\nj10",
        "h8 i9 g7 h6 j10 *",
    ],
)
def test_the_numbers_give_the_order_and_nothing_is_mirrored(text, name):
    (game,) = read(text, name)
    assert (point_names(game.moves), game.rule, game.result) == (MOVES, None, None)
    assert point_names(read(text, name, rows=Rows.UP)[0].moves)[1] == "i7"


@either_way
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. h8 i9\n\n3. g7 h6", "line 3: number 2 is missing"),
        ("2. h8\n3. i9", "line 1: number 1 is missing"),
        ("1. h8\n2. i9\n2. g7", "line 3: number 2 is out of place"),
        ("1. h8 i9\n2. g7\n3. h6 j10", "line 2: number 2 has 1 of the moves"),
        ("1. h8\n2. i9 g7", "line 2: number 2 has 2 of the moves"),
        ("1. h8 i9\n# so far\n2. h8 h6", "line 3: h8 is already taken"),
        ("1. h8    3. h8\n2. i9", "line 1: h8 is already taken"),
        ("h8 i9\ng7 h6\ng7 j10", "line 3: g7 is already taken"),
        ("1. h8 i9\n2. g7 oops", "line 2: 'oops' is not a point"),
        ("1. black h8\n2. white i9", "line 1: 'black' is not a point"),
    ],
)
def test_a_fault_names_its_line(text, cause, name):
    with pytest.raises(NotationError, match=f"^{name or 'pasted text'}, {cause}"):
        read(text, name)


@either_way
@pytest.mark.parametrize("text", ["1. h8 i9 1-0\n1. a1 b2", "h8 i9\nh8 j10", "h8i9\na1b2"])
def test_several_games_stay_apart(text, name):
    assert [len(game.moves) for game in read(text, name)] == [2, 2]


def test_long_lines_are_games_in_a_file_but_wrapped_in_a_paste():
    text = "h8 i9 g7\nh6 j10"
    assert [len(read(text, name)) for name in ("a.txt", None)] == [2, 1]


@either_way
@pytest.mark.parametrize("text", ['[Black "a"]\n1. h8 i9', "1. h8 i9 2. g7 white 3. -- a1"])
def test_only_tags_or_the_turns_of_swap2_make_it_playoks(text, name):
    (game,) = read(text, name)
    assert (point_names(game.moves)[1], game.rule) == ("i7", Rule.STANDARD)


@pytest.mark.parametrize("text", ["see (;B[hh];W[ii])", "Piskvorky 15x15, 0:0, 0\n8,8\n9,9"])
def test_a_paste_is_known_by_its_look(text):
    assert point_names(read(text, None)[0].moves) == MOVES[:2]
