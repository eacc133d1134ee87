"""One game as PlayOK, RenjuNet, Yixin-Board, RenLib and Piskvork each write it."""

from itertools import chain, repeat

import pytest

from evo.board.points import parse_points, point_names
from evo.board.rules import Outcome, Rule
from evo.errors import EvoError
from evo.records.formats import Reader, read_records
from evo.records.record import Record
from evo.records.rif import stream_rif

MOVES = tuple(parse_points("c2 a15 o1"))
PLAYOK = """[Event "?"]
[Black "Ann"]
[White "Bo"]
[Result "1-0"]
[GameType "61,15"]

1. c14 a1 2. o15 1-0
"""
RULES = '<rules><rule id="1" name="x" category="1"/><rule id="2" name="y" category="2"/></rules>'
PLAYERS = '<players><player id="7" name="Ann" surname="Lee"/><player id="8" name="Bo"/></players>'
GAME = '<game rule="1" black="7" white="8" bresult="0.5">\n<move>c14 a1 o15</move></game>'
RIF = f'<?xml version="1.0"?>\n<database>{RULES}{PLAYERS}<games>{GAME}</games></database>'
SAMPLES = {
    "a.txt": (PLAYOK, Record(MOVES, 15, Rule.STANDARD, "Ann", "Bo", Outcome.BLACK)),
    "a.rif": (RIF, Record(MOVES, 15, Rule.RENJU, "Ann Lee", "Bo", Outcome.DRAW)),
    "a.sav": ("15\n15\n3\n1 2\n14 0\n0 14\n", Record(MOVES)),
    "a.rec": ("Ann\nBo\n2,1,0\n0,14,5\n14,0\n-1\n", Record(MOVES, 20, None, "Ann", "Bo")),
}


def read(name, text, warnings=None, **options):
    content = text if isinstance(text, bytes) else text.encode()
    warn = pytest.fail if warnings is None else warnings.append
    return Reader(warn=warn, **options).parse(content, name)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_is_read_however_it_is_saved(name):
    text, record = SAMPLES[name]
    for variant in (text, f"\ufeff\n\n{text}", text.replace("\n", " \r\n\r\n"), text.rstrip()):
        assert read(name.upper(), variant) == [record]
    assert read(name, text.encode("utf-16"), encoding="utf-16") == [record]


def test_binary_pos_is_told_from_text_of_the_same_length():
    assert read("a.pos", bytes([3, 17, 210, 14])) == [Record(MOVES)]
    assert point_names(read("a.pos", b"\x02hi")[0].moves) == ["o7", "a8"]
    for text in ("h8".ljust(ord("h") + 1), "\nh8i9g7a1\r\n"):
        assert point_names(read("a.pos", text)[0].moves)[0] == "h8"


@pytest.mark.parametrize(
    ("turns", "black", "result"),
    [
        ("1. a1 b1 2. c1 d1 1-0", "Ann", "black"),
        ("1. a1 b1 2. c1 black 3. d1 e1 0-1", "Bo", "black"),
        ("1. a1 b1 2. c1 white 3. -- d1 0-1", "Ann", "white"),
        ("1. a1 b1 2. c1 d1 3. e1 white 4. f1 1-0", "Bo", "white"),
        ("1. a1 1/2-1/2", "Ann", "draw"),
        ("1. a1 *", "Ann", None),
    ],
)
def test_playok_names_seats_and_swap2_gives_them_colours(turns, black, result):
    first, second = read("a.txt", f'[Black "Ann"]\n[White "Bo"]\n\n{turns}\n\n{PLAYOK}')
    assert (first.black, first.result) == (black, result)
    assert second == SAMPLES["a.txt"][1]


@pytest.mark.parametrize(
    ("turns", "told"),
    [
        ("1. a1 b1 2. c1 black 3. d1", "Bo took black"),
        ("1. a1 b1 2. c1 d1 3. e1 white 4. f1", "Bo added two stones; Ann took white"),
    ],
)
def test_playoks_seats_are_kept_in_the_comment(turns, told):
    (game,) = read("a.txt", f'[Black "Ann"]\n[White "Bo"]\n\n{turns}')
    assert (game.black, game.comment) == ("Bo", f"Swap2: Ann opened; {told}.")


def test_an_archive_may_list_its_players_last_and_holds_both_games():
    gomoku = GAME.replace('rule="1"', 'rule="2"').replace("</move>", "</move><info>&lt;</info>")
    games = read("a.rif", f"<d>{GAME * 2000}{gomoku}{RULES}{PLAYERS}</d>")
    assert games[0] == SAMPLES["a.rif"][1]
    assert (games[-1].rule, games[-1].comment) == (Rule.STANDARD, "<")


def test_an_archive_is_streamed():
    endless = chain([f"<d>{RULES}{PLAYERS}"], repeat(GAME))
    assert next(stream_rif(endless, "a.rif")) == SAMPLES["a.rif"][1]


def test_a_game_that_goes_on_past_a_foul_is_cut_and_spoils_no_other():
    foul = GAME.replace("c14 a1 o15", "e8 a1 f8 c1 g6 e1 g7 g1 g8 o14")
    warnings = []
    games = read("a.rif", f"<d>{RULES}{PLAYERS}{foul * 7}{GAME}</d>", warnings)
    assert [len(game.moves) for game in games] == [9] * 7 + [3]
    assert warnings[1].startswith("a.rif, line 2: o14 comes after the end")
    assert warnings[1].endswith("game 2 stops at move 9")
    assert warnings[5:] == ["a.rif: 2 more warnings"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", PLAYOK.replace("o15", "a1"), "line 7: a1 is already taken"),
        ("a.txt", PLAYOK.replace("o15", "o16"), "line 7: o16 is off the 15×15 board"),
        ("a.txt", PLAYOK.replace("o15", "Nf3"), "line 7: 'nf3' is not a point"),
        ("a.txt", PLAYOK.replace("61,", "20,"), "line 5: GameType '20,15' is not Gomoku"),
        ("a.rif", "\n" + RIF[:-5], "line 4: not whole XML: it ends too soon"),
        ("a.rif", RIF.replace("0.5", "2"), "line 2: bresult must be 1, 0.5 or 0"),
        ("a.rif", '<!DOCTYPE d [<!ENTITY a "b">]><d/>', "line 1: an archive may declare no"),
        ("a.sav", "15\n15\n2\n1 2", "line 3: 2 moves need 4 numbers, but 2 follow"),
        ("a.sav", "15\n15\n1\n15 2", "line 4: 15 2 is off the 15×15 board"),
        ("a.sav", "15 20 0", "line 1: the board must be square"),
        ("a.rec", "1,1,0\n2,2,0", "line 1: the names of Black and White must come first"),
        ("a.rec", "a\nb\n20,0,0", "line 3: 20,0 is off the 20×20 board, counted from 0"),
        ("a.pos", bytes([2, 0, 225]), "move 2: a16 is off the 15×15 board"),
        ("a.lib", b"\xffRenLib\xff", "RenLib .* save the line as SGF or .pos"),
    ],
)
def test_a_fault_names_its_file_place_and_cause(name, text, cause):
    with pytest.raises(EvoError, match=f"^{name}.*{cause}"):
        read(name, text)


@pytest.mark.parametrize(("encoding", "name"), [("gbk", "黑方"), ("shift_jis", "くろの表")])
def test_another_encoding_costs_only_the_names_until_it_is_given(encoding, name):
    content = f"(;PB[{name}]PW[白];B[cb];W[ao];B[oa])".encode(encoding)
    assert read("a.sgf", content, encoding=encoding) == [Record(MOVES, black=name, white="白")]
    warnings = []
    assert read("a.sgf", content, warnings)[0].moves == MOVES
    assert ["--encoding" in warning for warning in warnings] == [True]


def test_a_refusal_that_the_encoding_may_have_caused_names_the_flag():
    # In Shift-JIS, the second byte of 表 is a backslash.
    for content in ("(;B[aa])".encode("utf-16"), "(;PB[表];B[aa];W[bb])".encode("shift_jis")):
        with pytest.raises(EvoError, match="--encoding"):
            read("a.sgf", content)
    for encoding in ("nonsense", "hex", "a\0"):
        with pytest.raises(EvoError, match="unknown encoding"):
            read("a.sgf", "(;)", encoding=encoding)


def test_those_who_ask_for_games_get_no_puzzle(tmp_path):
    (tmp_path / "a.sgf").write_text("(;B[aa])(;AW[aa];B[bb])")
    with pytest.raises(EvoError, match="number 2 is a set-up position, not a game"):
        read_records(tmp_path / "a.sgf")
