import pytest

from evo.board.points import parse_points
from evo.board.rules import Rule
from evo.errors import NotationError
from evo.records.openings import format_offsets, parse_offsets, read_openings


@pytest.fixture
def read(tmp_path):
    def read(text, size=15, rule=Rule.FREESTYLE):
        path = tmp_path / "book.txt"
        path.write_bytes(text.encode())
        return read_openings(path, size, rule)

    return read


@pytest.mark.parametrize(
    "line",
    ["0,0, 1,-2", "0,0,+1,-2,", " 0, 0;\t1, -2", "h8i6", "H8, I6  # a note", "\ufeffh8 i6\r\n\r\n"],
)
def test_both_notations_however_they_are_typed(read, line):
    assert read(line) == [tuple(parse_points("h8 i6"))]


def test_order_is_kept_and_offsets_follow_the_size(read):
    expected = [tuple(parse_points(moves)) for moves in ("k11 a20", "h8", "k11")]
    assert read("0,0, -10,9\n# a note\nh8\n0,0", size=20) == expected


def test_offsets_are_written_as_they_are_read():
    text = format_offsets(tuple(parse_points("k11 a20")), 20)
    assert text == "0,0, -10,9"
    assert parse_offsets(text) == [(0, 0), (-10, 9)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0,0, 1", "offsets come in pairs"),
        ("0,0, 1,x", "'x' is not an offset"),
        ("0,0, 1.5,2", "'1.5' is not an offset"),
        ("0,0, -8,0", "offset -8,0 is off the 15×15 board"),
        ("h8 p1", "p1 is off the 15×15 board"),
        ("h8 hello", "'hello' is not a point"),
        ("0,0, 0,0", "h8 is already taken"),
        ("a1a3b1b3c1c3d1d3e1", "this opening already ends the game"),
        ("h8a1i8c1g9e1g10g1g8", "this opening already ends the game under the renju rule"),
    ],
)
def test_a_fault_names_its_file_line_and_cause(read, line, cause):
    with pytest.raises(NotationError, match=f"book.txt, line 3: {cause}"):
        read(f"h8\n\n{line}\n", rule=Rule.RENJU)


def test_a_file_without_openings_is_refused(read):
    with pytest.raises(NotationError, match="holds no openings"):
        read("# nothing\n\n,,\n")


@pytest.mark.parametrize(
    ("name", "size", "rule", "count"),
    [
        ("gomocup2021_freestyle20", 20, Rule.FREESTYLE, 12),
        ("gomocup2021_standard15", 15, Rule.STANDARD, 12),
        ("gomocup2021_renju15", 15, Rule.RENJU, 12),
        ("gomocup2025_freestyle15", 15, Rule.FREESTYLE, 12),
        ("piskvork", 20, Rule.FREESTYLE, 41),
    ],
)
def test_tournament_openings_load(corpus, name, size, rule, count):
    assert len(read_openings(corpus / f"openings/{name}.txt", size, rule)) == count
