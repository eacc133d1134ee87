import pytest

import evo
from evo.board.points import parse_points
from evo.board.rules import Colour
from evo.players.swap2 import Answer
from evo.records.formats import read_records

OFFER, ADDED = (Answer(tuple(parse_points(names))) for names in ("a1 i9 a9", "i1 e5"))
TAKE_BLACK, TAKE_WHITE = (Answer(takes=colour) for colour in Colour)


@pytest.mark.parametrize(
    ("answers", "black", "told"),
    [
        ({3: TAKE_BLACK}, "random", "random took black"),
        ({3: TAKE_WHITE}, "tg3", "random took white"),
        ({3: ADDED, 5: TAKE_BLACK}, "tg3", "random added two stones; tg3 took black"),
        ({3: ADDED, 5: TAKE_WHITE}, "random", "random added two stones; tg3 took white"),
    ],
)
def test_scores_follow_the_players_and_records_keep_the_seats(monkeypatch, answers, black, told):
    script = {0: OFFER} | answers
    monkeypatch.setattr(
        "evo.players.agent.agents_answer", lambda agent, board, rng: script[len(board.moves)]
    )
    match = evo.match("tg3", "random", 2, size=9, swap2=True, workers=1)
    first, second = match.records()
    assert match.wins == 2
    assert (first.black, second.white) == (black, black)
    assert [getattr(record, record.result) for record in (first, second)] == ["tg3", "tg3"]
    assert first.comment == f"Swap2: tg3 opened; {told}."
    assert second.comment.startswith("Swap2: random opened; tg3 ")


def test_the_seed_alone_decides_the_offers(cli, tmp_path):
    def games(seed):
        save = "--save", tmp_path / "games.sgf", "--force"
        options = "--swap2", "--games", 4, "--seed", seed, *save
        assert "The second seat took" in cli("match", "unevolved,depth=1", "tg1", *options)
        return read_records(tmp_path / "games.sgf")

    assert games(1) == games(1) != games(2)
    assert len({record.moves[:3] for record in games(1)}) == 4


def test_swap2_takes_no_openings(cli):
    assert "give no file" in cli.error("match", "tg1", "tg2", "--swap2", "--openings", "a.txt")
