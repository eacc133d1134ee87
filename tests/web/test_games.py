import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest

from evo.board.board import Board
from evo.board.points import parse_points, point_name
from evo.genome.genome import Genome
from evo.genome.layout import unevolved
from evo.genome.storage import write_genome
from evo.players.agent import Agent
from evo.roster import BUILT_IN
from evo.runs.layout import CHAMPIONS, path_of
from evo.search.budget import Budget
from evo.search.searcher import Searcher
from evo.web.games import position_of
from tests.boards import parse_records, setup
from tests.web.serving import refusal

FOUR = ["h8", "a1", "i8", "a3", "j8", "a5", "k8", "g8"]
SIX = ["c8", "a1", "d8", "a3", "e8", "a5", "g8", "a7", "h8", "a9", "f8"]


def test_a_position_is_judged_by_its_rule(client):
    def judged(rule, moves):
        return client.post("/api/position", json={"rule": rule, "moves": moves}).json()

    assert judged("freestyle", SIX)["line"] == ["c8", "d8", "e8", "f8", "g8", "h8"]
    assert judged("standard", SIX)["to_move"] == "white"
    assert judged("renju", SIX[:-1])["forbidden"] == ["f8"]
    assert judged("renju", SIX)["verdict"] == "white wins, f8 is forbidden"


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ({"moves": ["h8", "h8"]}, "h8 is already taken"),
        ({"moves": ["p1"]}, "p1 is off the 15×15 board"),
        ({"moves": ["8h"]}, "'8h' is not a point"),
        ({"moves": [*FOUR, "l8", "b2"]}, "b2 comes after the end"),
        ({"moves": ["h8"] * 677}, "moves: "),
        ({"size": 27}, "size must be from 5 to 26"),
        ({"rule": "go"}, "rule: "),
        ({"colour": "red"}, "colour: "),
    ],
)
def test_a_bad_game_gets_its_cause(client, game, cause):
    for route in ("position", "move", "sgf"):
        assert cause in refusal(client.post(f"/api/{route}", json=game))


def test_a_body_that_is_not_a_game_is_refused(client):
    for body in (b"", b"{", b"[]", b"\xff", b'{"moves": ["\\ud800"]}', b"[" * 100_000):
        headers = {"Content-Type": "application/json"}
        assert refusal(client.post("/api/position", content=body, headers=headers))


def test_every_built_in_player_moves(client):
    def move_of(player):
        return client.post("/api/move", json={"moves": FOUR, "player": player}).json()["move"]

    moves = {player: move_of(player) for player in BUILT_IN}
    assert moves.pop("random") not in FOUR
    assert set(moves.values()) == {"l8"}
    assert "game is over" in refusal(client.post("/api/move", json={"moves": [*FOUR, "l8"]}))


def test_heat_lies_on_allowed_points_only(client):
    question = {"rule": "renju", "moves": SIX[:-1], "depth": 2, "player": "champion1"}
    heat = client.post("/api/move", json=question).json()["thought"]["heat"]
    assert max(heat.values()) == 1
    assert not heat.keys() & set(SIX)


def test_each_generation_plays_with_its_own_champion(client, folder):
    genomes = {0: unevolved(), 2: unevolved() * 1.2}
    scores = set()
    for generation, genes in genomes.items():
        write_genome(path_of(folder / "tiny", CHAMPIONS, generation), Genome(genes))
    for generation, genes in genomes.items():
        question = {"moves": FOUR[:4], "run": "tiny", "generation": generation, "depth": 2}
        question["size"] = 15
        answer = client.post("/api/move", json=question | {"ms": 10_000}).json()
        agent = Agent(genes, Budget(depth=2))
        move = agent.move(Board(moves=parse_points("".join(FOUR[:4]))))
        assert (answer["move"], answer["thought"]["score"]) == (point_name(move), agent.score)
        scores.add(agent.score)
    assert len(scores) == 2
    assert "0 to 2, not 3" in refusal(client.post("/api/move", json=question | {"generation": 3}))


def test_a_run_plays_its_own_game_unless_another_is_given(client):
    assert client.get("/api/players/tiny").json() == {
        "generation": 2,
        "size": 9,
        "rule": "freestyle",
    }
    question = {"moves": ["o15"], "run": "tiny", "depth": 1}
    for route in ("/api/move", "/api/swap2"):
        assert "off the 9×9 board" in refusal(client.post(route, json=question))
        assert client.post(route, json=question | {"size": 15}).is_success


def test_whoever_chose_to_add_two_stones_is_given_two(client):
    lopsided = {"moves": ["h8", "a1", "i8"], "depth": 1}
    assert client.post("/api/swap2", json=lopsided).json()["takes"] == "black"
    answer = client.post("/api/swap2", json=lopsided | {"must_add": True}).json()
    assert (len(answer["stones"]), answer["takes"]) == (2, None)


def test_a_saved_game_reads_back(client):
    game = {"size": 12, "rule": "renju", "moves": [*FOUR, "l8"], "black": "a]\\b", "white": "é"}
    text = client.post("/api/sgf", json=game).text
    assert parse_records(text, "game.sgf")[0].result == "black"
    (read,) = client.post("/api/records", json={"name": "G.SGF", "text": text}).json()["games"]
    assert game.items() <= read.items()


def test_a_broken_record_names_its_line(client):
    response = client.post("/api/records", json={"name": "x.pos", "text": "\r\nh8h8"})
    assert refusal(response) == "x.pos, line 2: h8 is already taken"


@pytest.mark.parametrize(
    ("black", "foul"),
    [
        ("e8 f8 g6 g7", "a double three"),
        ("d8 e8 f8 g5 g6 g7", "a double four"),
        ("d8 f8 h8 j8", "a double four"),
        ("d8 e8 f8 h8 i8", "an overline"),
    ],
)
def test_a_foul_is_named(black, foul):
    assert position_of(setup(black, rule="renju"))["fouls"]["g8"] == foul


def test_a_search_stops_when_its_request_is_dropped(client, monkeypatch):
    began, ended, think = threading.Event(), threading.Event(), Searcher.analyse

    def think_for_ten_minutes(searcher, board, *_, **__):
        began.set()
        thought = think(searcher, board, Budget(ms=600_000))
        ended.set()
        return thought

    monkeypatch.setattr(Searcher, "analyse", think_for_ten_minutes)
    with closing(HTTPConnection(client.base_url.host, client.base_url.port)) as connection:
        headers = {"Content-Type": "application/json"}
        connection.request("POST", "/api/move", '{"moves": ["a1", "o15"]}', headers)
        assert began.wait(60)
    assert ended.wait(60)
