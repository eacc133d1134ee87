"""Damaged files give playable games or one line that names the file, and nothing else."""

import os
import random
import re

import pytest

from evo.board.board import Board
from evo.board.rules import Rule
from evo.errors import NotationError
from evo.records.formats import parse_records
from evo.records.openings import read_openings
from evo.records.sgf import parse_sgf, sgf_text

ROUNDS = int(os.environ.get("EVO_FUZZ_ROUNDS", "600"))
SAMPLES = {
    "a.sgf": "(;GM[4]SZ[15]RU[4]PB[a\\]b]RE[B+]AB[aa]AW[bb]\n;B[hh]C[x](;W[ii];B[])(;W[jj]))\n(;)",
    "a.psq": "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,120\n7,9\nAnn\nBo\n-1\n1,Renju\n",
    "a.pos": "h8i9g7\n# note\na1 a3 b1 b3 c1 c3 e1 e3 f1 f3 d1\n",
}
OPENINGS = "0,0, 1,-1, -7,7\nh8i9 # note\n"
SCRAPS = [*"()[];\\,-#:\n\r\t \0\x1b019azBWé²٣İ\u2028", "9" * 5000, "tt", "SZ[", "(;", "AE[aa]"]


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


def assert_clear(error, name):
    assert re.fullmatch(rf"{re.escape(name)}(, line \d+: .{{5,200}}|: holds no \w+)", str(error))
    assert str(error).isprintable()


@pytest.mark.parametrize("name", SAMPLES)
def test_records(name):
    refused = 0
    for text in damaged(SAMPLES[name]):
        try:
            records = parse_records(text, name)
        except NotationError as error:
            assert_clear(error, name)
            refused += 1
        else:
            assert parse_sgf(sgf_text(records), name) == records
    assert 0.1 < refused / ROUNDS < 0.9


def test_openings(tmp_path):
    path = tmp_path / "book.txt"
    refused = 0
    for text in damaged(OPENINGS):
        path.write_bytes(text.encode())
        try:
            openings = read_openings(path, 15, Rule.RENJU)
        except NotationError as error:
            assert_clear(error, str(path))
            refused += 1
        else:
            assert all(Board(15, Rule.RENJU, opening).outcome is None for opening in openings)
    assert 0.1 < refused / ROUNDS < 0.9
