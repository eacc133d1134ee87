"""What requests cannot do. Every target is this test's own server and folder."""

import http.client
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from evo.search.searcher import Searcher
from evo.web.games import LONGEST_MS
from evo.web.guard import BODY_LIMIT
from evo.web.searches import MOST_SEARCHES
from tests.commands import python_engine
from tests.web.serving import refusal


def test_a_request_cannot_start_an_engine(client, tmp_path):
    trace = tmp_path / "started"
    engine = python_engine("-c", f"open({str(trace)!r}, 'w')")
    assert "player must be one of" in refusal(client.post("/api/move", json={"player": engine}))
    assert "has no run" in refusal(client.post("/api/move", json={"run": engine}), 404)
    assert not trace.exists()


def test_a_request_cannot_read_outside_the_served_folder(client, folder):
    outside = shutil.copytree(folder / "tiny", folder.parent / "outside")
    (folder / "link").symlink_to(outside)
    assert client.get("/api/players").json()["runs"] == ["tiny"]
    for name in (str(outside), "../outside", "tiny/../../outside", "link"):
        refusal(client.post("/api/move", json={"run": name}), 404)
        refusal(client.get("/api/runs/" + name.replace("/", "%2F")), 404)
    for name in (outside, outside / "champions" / "0000000.json"):
        refusal(client.post("/api/move", json={"player": str(name)}))
    refusal(client.get("/..%2Fapp.py"), 404)


@pytest.mark.parametrize("part", ["run.json", "history.csv", "champions", "champions/0000000.json"])
def test_links_inside_a_run_are_not_followed(client, folder, part):
    inside = folder / "tiny" / part
    inside.symlink_to(inside.rename(folder.parent / "moved"))
    assert "symbolic link" in refusal(client.get("/api/runs/tiny"))
    assert "symbolic link" in refusal(client.post("/api/move", json={"run": "tiny"}))


def test_only_the_servers_own_names_pass_as_host(client):
    for host in ("localhost", "LOCALHOST:9000", "127.0.0.1:1", "[::1]:8055"):
        assert client.get("/", headers={"Host": host}).status_code == 200
    for host in ("foreign.test", "localhost.foreign.test", "127.0.0.1.foreign.test:80", ""):
        for path in ("/", "/api/players"):
            assert "Host" in refusal(client.get(path, headers={"Host": host}), 403)


def test_other_sites_are_refused(client, address, database):
    def begin(origin):
        return client.post("/api/session", json={"subject": "s1"}, headers={"Origin": origin})

    for origin in ("http://foreign.test", "null", "http://127.0.0.1:1", f"{address}.foreign.test"):
        assert "other sites" in refusal(begin(origin), 403)
    assert not database.exists()
    assert begin(address).status_code == 200


def test_pages_may_load_nothing_foreign(client):
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    refusal(client.get("/docs"), 404)


def test_a_large_request_is_refused_before_it_is_read(client):
    with closing(http.client.HTTPConnection("127.0.0.1", client.base_url.port)) as connection:
        connection.request("POST", "/api/records", headers={"Content-Length": BODY_LIMIT + 1})
        assert connection.getresponse().status == 413
    assert "Content-Length" in refusal(client.post("/api/position", content=iter([b"{}"])), 411)


@pytest.mark.parametrize(
    "wish", [{"ms": LONGEST_MS + 1}, {"ms": 0}, {"ms": None}, {"player": "champion,ms=99999"}]
)
def test_thinking_time_is_bounded(client, wish):
    assert refusal(client.post("/api/move", json=wish)).startswith(*wish)


def test_the_clock_also_ends_a_search_to_a_depth(client):
    answer = client.post("/api/move", json={"moves": ["h8", "i9"], "depth": 60, "ms": 20}).json()
    assert answer["thought"]["depth"] < 60


def test_long_searches_block_no_page(client, monkeypatch):
    thinking, may_finish, think = threading.Semaphore(0), threading.Event(), Searcher.analyse

    def think_on_and_on(*question, **options):
        thinking.release()
        while not may_finish.is_set():
            think(*question, **options)
        return think(*question, **options)

    def search():
        return client.post("/api/move", json={"moves": ["h8", "i9"], "ms": 100})

    monkeypatch.setattr(Searcher, "analyse", think_on_and_on)
    with ThreadPoolExecutor(MOST_SEARCHES) as pool:
        searches = [pool.submit(search) for _ in range(MOST_SEARCHES)]
        try:
            assert all(thinking.acquire(timeout=60) for _ in searches)
            assert client.get("/").is_success
            assert client.get("/api/runs/tiny").is_success
            assert client.post("/api/session", json={"subject": "s1"}).is_success
            assert "try again" in refusal(search(), 429)
        finally:
            may_finish.set()
    assert all(each.result().is_success for each in searches)
    assert search().is_success
