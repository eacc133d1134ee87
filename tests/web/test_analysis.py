import json
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import httpx

from evo.board.board import Board
from evo.search.solver import Solution, solve
from tests.web.hands import HARD
from tests.web.serving import refusal, serving

GAME = {"moves": ["h8", "h9", "j10", "g7"]}


def test_each_depth_is_sent_with_all_its_lines(client):
    answer = client.post("/api/analysis", json=GAME | {"lines": 2, "ms": 100})
    reports = [json.loads(line)["lines"] for line in answer.text.splitlines()]
    assert [best["depth"] for best, _ in reports[:-1]] == list(range(1, len(reports)))
    best, second = reports[-1]
    assert best["chance"] >= second["chance"]
    assert best["line"][0] != second["line"][0]


def test_an_analysis_without_end_stops_when_it_is_dropped(client, monkeypatch):
    monkeypatch.setattr("evo.web.searches.MOST_SEARCHES", 1)
    with client.stream("POST", "/api/analysis", json=GAME) as answer:
        lines = answer.iter_lines()
        assert json.loads(next(lines))["lines"][0]["depth"] == 1
        assert httpx.post(f"{client.base_url}/api/move", json=GAME).status_code == 429
    answers = (client.post("/api/move", json=GAME | {"ms": 1}) for _ in range(2000))
    assert any(answer.is_success for answer in answers)


def test_a_proof_without_end_outlasts_any_limit_and_stops_when_dropped(client, monkeypatch):
    limits, begun, ended = [], threading.Event(), threading.Event()

    def never_settle(board, ms, prover):
        limits.append(ms)
        if len(limits) == 3:
            begun.set()
            solution = solve(Board(moves=HARD), nodes=10**12, prover=prover)
            ended.set()
            assert solution.win is None
        return Solution(None, [], 0)

    monkeypatch.setattr("evo.web.analysis.solve", never_settle)
    with closing(HTTPConnection(client.base_url.host, client.base_url.port)) as connection:
        connection.request(
            "POST", "/api/solve", '{"ms": null}', {"Content-Type": "application/json"}
        )
        assert begun.wait(60)
    assert ended.wait(60)
    assert limits == [10_000, 20_000, 40_000]


def test_a_server_that_is_stopped_ends_its_searches_in_good_order(folder, database):
    with httpx.Client(trust_env=False, timeout=60) as client, ExitStack() as server:
        address = server.enter_context(serving(folder, database))
        with client.stream("POST", f"{address}/api/analysis", json=GAME) as answer:
            lines = answer.iter_lines()
            next(lines)
            server.close()
            assert json.loads(list(lines)[-1])["lines"]


def test_a_finished_game_is_refused(client):
    moves = ["a1", "a2", "b1", "b2", "c1", "c2", "d1", "d2", "e1"]
    assert "the game is over" in refusal(client.post("/api/analysis", json={"moves": moves}))


def test_a_hint_searches_on_after_a_forced_block_and_a_move_in_a_game_does_not(client):
    forced = {
        "moves": ["h8", "h9", "i7", "g9", "j8", "g8", "k7", "g7", "g10", "i10", "j11", "g6"],
        "player": "champion2",  # whose first ply does not see the loss
        "ms": 5000,
    }
    hint, played = (
        client.post("/api/move", json=forced | {"in_game": flag}).json() for flag in (0, 1)
    )
    assert (hint["move"], hint["thought"]["chance"]) == ("g5", 0)
    assert (played["move"], played["thought"]["chance"]) == ("g5", None)
