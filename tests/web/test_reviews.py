import json
import threading

import pytest

from evo.reviews.judging import judge_moves
from tests.boards import parse_records
from tests.web.serving import refusal

GAME = {"moves": ["h8", "h9", "i8", "i9", "j8", "a1", "k8"], "player": "champion1"}


def test_moves_come_from_the_last_and_then_the_whole(client):
    game = GAME | {"black": "a]", "result": "black", "resigned": True}
    *moves, whole = map(json.loads, client.post("/api/review", json=game).text.splitlines())
    assert [move["point"] for move in reversed(moves)] == GAME["moves"]
    assert (moves[1]["verdict"], whole["turning_point"]) == ("blunder", 6)
    (record,) = parse_records(whole["sgf"], "a.sgf")
    assert (record.black, len(record.moves), record.resigned) == ("a]", 7, True)


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ({"moves": ["h8", "h8"]}, "h8 is already taken"),
        ({"player": "tg1"}, "player: "),
        ({"ms": 1001}, "ms: "),
        ({"sgf": "(;B[hh]"}, "no closing"),
    ],
)
def test_a_bad_review_is_refused_before_it_begins(client, wish, cause):
    assert cause in refusal(client.post("/api/review", json=wish))


def test_a_review_counts_as_a_search_until_its_request_is_dropped(client, monkeypatch):
    ended = threading.Event()

    def judge_for_ever(record, analyst):
        move = next(judge_moves(record, analyst))
        while not ended.wait(0.01):
            yield move

    monkeypatch.setattr("evo.web.reviews.judge_moves", judge_for_ever)
    monkeypatch.setattr("evo.web.searches.MOST_SEARCHES", 1)
    try:
        with client.stream("POST", "/api/review", json=GAME) as response:
            lines = response.iter_lines()
            assert json.loads(next(lines))["number"] == 7
            assert "under way" in refusal(client.post("/api/review", json=GAME), 429)
        tries = (client.post("/api/move", json={"player": "tg1"}) for _ in range(5000))
        assert any(response.is_success for response in tries)
    finally:
        ended.set()
