import pytest

from evo.board.points import parse_points
from evo.board.rules import Outcome, Rule
from evo.errors import NotationError
from evo.records.psq import parse_psq, psq_text
from evo.records.record import Record

HEADER = "Piskvorky 15x15, 11:11, 0\n"


def read(text, rule=None):
    (record,) = parse_psq(text, "a.psq", rule)
    return record


def test_points_count_from_one_and_times_and_trailer_are_optional():
    assert read(HEADER + "1,2,30\n15, 3\n") == Record(tuple(parse_points("a2 o3")))


def test_what_is_written():
    record = Record(tuple(parse_points("a2 t3")), 20, black="Ann", white="Bo")
    lines = ["Piskvorky 20x20, 0:0, 0", "1,2,0", "20,3,0", "Ann", "Bo", "-1", ""]
    assert psq_text(record) == "\r\n".join(lines)


def test_the_header_says_which_seat_began():
    record = read("Piskvorky 15x15, 0:0, 1\n8,8,0\nAnn\nBo\n0")
    assert (record.black, record.white, record.result) == ("Bo", "Ann", None)


@pytest.mark.parametrize(
    ("moves", "result"), [("8,8,0\n9,9,0\n7,7,50", Outcome.BLACK), ("8,8,0\n9,9,50", Outcome.WHITE)]
)
def test_gomocup_names_the_colours_but_scores_the_seat_that_follows_the_opening(moves, result):
    text = f"{HEADER}{moves}\nAnn\nBo\n-1\n1,Renju\n"
    record = read(text)
    assert (record.black, record.result, record.rule) == ("Ann", result, Rule.RENJU)
    assert read(text, Rule.STANDARD).rule is Rule.STANDARD


def test_a_win_on_the_board_outweighs_the_times():
    moves = "".join(f"{column},1,0\n{column},3,0\n" for column in range(1, 5)) + "5,1,0\n"
    record = read(f"{HEADER}{moves}Ann\nBo\n-1\n1,Freestyle2\n")
    assert (record.black, record.result) == ("Ann", Outcome.BLACK)


@pytest.mark.parametrize(
    ("name", "kept"),
    [("a]\\b", "a]\\b"), ("a\n3,3,0", "a 3,3,0"), ("3,3", "'3,3'"), ("7", "7"), ("", "?")],
)
def test_a_name_never_turns_into_a_move(name, kept):
    moves = tuple(parse_points("h8"))
    record = read(psq_text(Record(moves, black=name, white="Bo")))
    assert (record.moves, record.black, record.white) == (moves, kept, "Bo")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "8,8\n-1\n2,Caro", "line 4: rule caro is not supported"),
        ("8,8,0", "line 1: '8,8,0' is not a header"),
        ("\nPiskvorky 15x20, 1:1, 0", "line 2: the board must be square"),
        ("Piskvorky 40x40, 1:1, 0", "line 1: size must be from 5 to 26"),
        (HEADER + "8,8\n16,1", "line 3: 16,1 is off the 15×15 board"),
        (HEADER + "0,1", "line 2: 0,1 is off"),
        (HEADER + "8,8\n\n8,8\n-1", "line 4: h8 is already taken"),
        (HEADER + "8,8\nx,9\n7,7\nAnn\nBo\n-1", "line 3: 'x,9' is not a move"),
        (HEADER + "8,8\nx,9\n-1", "line 3: 'x,9' is not a move"),
        (HEADER + "8,8\n9,", "line 3: '9,' is not a move"),
        (HEADER + "8,8\n9,x,0", "line 3: '9,x,0' is not a move"),
    ],
)
def test_a_fault_names_its_file_line_and_cause(text, cause):
    with pytest.raises(NotationError, match=f"a.psq, {cause}"):
        read(text)
