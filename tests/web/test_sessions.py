from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, BrokenBarrierError

import pytest

from evo.testbed import store
from evo.testbed.probes import run_sql
from tests.web.serving import refusal

SUBJECT = {"subject": "=1+1"}
FIRST_MOVE = SUBJECT | {"point": "j10", "latency_ms": 1200, "game": 1, "stones": 0}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"point": "j10"}, "j10 is already taken"),
        ({"point": "u1"}, "off the 20×20 board"),
        ({"point": "?"}, "not a point"),
        ({"stones": 0}, "has moved on"),
        ({"latency_ms": -1}, "latency"),
        ({"subject": "nobody"}, "no session"),
    ],
)
def test_an_illegal_move_is_refused_and_changes_nothing(client, change, cause):
    client.post("/api/session", json=SUBJECT)
    before = client.post("/api/session/move", json=FIRST_MOVE).json()
    move = FIRST_MOVE | {"point": "a1", "stones": 2} | change
    assert cause in refusal(client.post("/api/session/move", json=move))
    assert client.post("/api/session", json=SUBJECT).json() == before


def test_a_subject_neither_sees_the_level_nor_skips_a_game(client):
    assert "level" not in client.post("/api/session", json=SUBJECT).text
    assert "not over" in refusal(client.post("/api/session/next", json=SUBJECT))


def test_sessions_that_begin_together_are_not_interrupted(client, database, monkeypatch):
    labels, create, together = ["s1", "s2"], store.create, Barrier(2)

    def create_slowly(path):
        with suppress(BrokenBarrierError):
            together.wait(0.3)  # for a second opening, which must not come
        create(path)

    monkeypatch.setattr(store, "create", create_slowly)
    with ThreadPoolExecutor(len(labels)) as pool:
        for label in labels:
            pool.submit(client.post, "/api/session", json={"subject": label})
    for label in labels:
        client.post("/api/session/move", json=FIRST_MOVE | {"subject": label})
    assert run_sql(database, "SELECT interrupted FROM session_moves").rows == [(0,)] * 4


def test_a_database_that_was_moved_away_can_be_put_back(client, database):
    before = client.post("/api/session", json=SUBJECT).json()
    moved = database.rename(database.with_name("moved.db"))
    assert "restart the server" in refusal(client.post("/api/session", json={"subject": "s2"}))
    moved.rename(database)
    assert client.post("/api/session", json=SUBJECT).json() == before


def test_a_stale_mark_is_refused_and_a_mark_can_be_withdrawn(client):
    def post(route, **fields):
        return client.post(f"/api/session/{route}", json=SUBJECT | {"kind": "noticed"} | fields)

    client.post("/api/session", json=SUBJECT)
    post("mark", game=1, stones=0)
    client.post("/api/session/move", json=FIRST_MOVE)
    assert "not marked" in refusal(post("mark", game=1, stones=0))
    assert "go together" in refusal(post("mark", game=1))
    assert "present game" in refusal(post("unmark", game=2, stones=0))
    assert [mark["move"] for mark in post("mark").json()["marks"]] == [0, 2]
    assert post("unmark", game=1, stones=0).json()["marks"] == [{"move": 2, "kind": "noticed"}]
