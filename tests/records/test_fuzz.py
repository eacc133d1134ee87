"""Damaged files give playable games or one line that names the file, and nothing else."""

import os
import random
import re

import pytest

from evo.board.board import Board
from evo.board.rules import Rule
from evo.errors import NotationError
from evo.records.formats import Reader
from evo.records.openings import read_openings
from evo.records.sgf import parse_sgf, sgf_text

ROUNDS = int(os.environ.get("EVO_FUZZ_ROUNDS", "600"))
READER = Reader(warn=lambda warning: None)
SAMPLES = {
    "a.sgf": "(;GM[4]SZ[15]RU[4]PB[a\\]b]RE[B+]AB[aa]AW[bb]\n;B[hh]C[x](;W[ii];B[])(;W[jj]))\n(;)",
    "a.psq": "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,120\n7,9\nAnn\nBo\n-1\n1,Renju\n",
    "a.pos": "h8i9g7\n# note\na1 a3 b1 b3 c1 c3 e1 e3 f1 f3 d1\n",
    "b.sgf": "(;AB[aa:ca][hh]AW[bb]PL[W];W[ii];AE[aa]AB[oo];B[dd];PL[B];B[ee];W[resign])",
    "c.sgf": "(;B[aa]C[x]W[bb](;(;B[cc];W[])(;B[dd](;W[ee])(;W[ff])))(;B[gg]C[y]))",
    "b.txt": "1. h8 i9   3. a1 b2\n2. g7 h6   4. c3 1-0\n1) a1 # note\n2) a2",
    "a.rec": "Ann\nBo\n0,0,10\n19,19,20\n7,9\n-1\n",
    "a.sav": "15\n15\n3\n7 7\n0 14\n8 8\n" + "\n" * 9,
    "a.txt": '[Black "a"]\n[GameType "61,15"]\n\n1. h8 i9 2. a1 white 3. -- o15 0-1\n\n1. b2 *',
    "a.rif": '<d><rule id="1" category="1"/><player id="1" name="Ann Smith of the long name"/>'
    '<game rule="1" black="1" bresult="0.5"><move>h8 i9 a1 o15</move></game></d>',
}
OPENINGS = "0,0, 1,-1, -7,7\nh8i9 # note\n"
SCRAPS = [*"()[];\\,-#:\n\r\t \0\x1b019azBWé²٣İ\u2028", "9" * 5000, "tt", "SZ[", "(;", "AE[aa]"]
SCRAPS += [*'<>&/".', "&#0;", "<game>", "1-0", "\ufffd", "\udcff"]


def damaged(text):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        broken = text
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(broken) + 1)
            copied = text[rng.randrange(len(text)) :][: rng.randrange(12)]
            patch = rng.choice(["", rng.choice(SCRAPS), copied])
            broken = broken[:start] + patch + broken[start + rng.choice([0, 1, 1, 3, 999]) :]
        yield broken


def shown(record):
    board = record.board()
    texts = [text.split() for text in (record.black, record.white, record.comment)]
    return dict(board.stones()), board.to_move, board.rule, record.result, texts


def assert_clear(error, name):
    assert re.fullmatch(
        rf"{re.escape(name)}(, (line|move) \d+: .{{5,250}}|: holds no .+)", str(error)
    )
    assert str(error).isprintable()


@pytest.mark.parametrize("name", SAMPLES)
def test_records(name):
    refused = 0
    for text in damaged(SAMPLES[name]):
        try:
            records = READER.parse(text.encode(errors="surrogateescape"), name)
        except NotationError as error:
            assert_clear(error, name)
            refused += 1
        else:
            assert list(map(shown, parse_sgf(sgf_text(records), name))) == list(map(shown, records))
    assert 0.03 < refused / ROUNDS < 0.97


def test_binary_pos():
    rng, refused = random.Random(0), 0
    for _ in range(ROUNDS):
        count = rng.randrange(30)
        try:
            (record,) = READER.parse(bytes([count]) + rng.randbytes(count), "a.pos")
        except NotationError as error:
            assert_clear(error, "a.pos")
            refused += 1
        else:
            assert len(record.board().moves) == count
    assert 0.03 < refused / ROUNDS < 0.97


def test_openings(tmp_path):
    path = tmp_path / "book.txt"
    refused = 0
    for text in damaged(OPENINGS):
        path.write_bytes(text.encode(errors="replace"))
        try:
            openings = read_openings(path, 15, Rule.RENJU)
        except NotationError as error:
            assert_clear(error, str(path))
            refused += 1
        else:
            assert all(Board(15, Rule.RENJU, opening).outcome is None for opening in openings)
    assert 0.1 < refused / ROUNDS < 0.9
