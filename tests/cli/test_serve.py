import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from tests.commands import EVO_GOMOKU


@contextmanager
def served(folder):
    command = [*EVO_GOMOKU, "serve", folder, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield server, client
        finally:
            server.kill()


@pytest.mark.slow
def test_a_killed_server_loses_nothing_and_ctrl_c_is_quiet(tmp_path):
    subject = {"subject": "s1"}
    move = subject | {"point": "j10", "latency_ms": 5, "game": 1, "stones": 0}
    with served(tmp_path) as (server, client):
        client.post("/api/session", json=subject)
        before = client.post("/api/session/move", json=move).json()
        server.kill()
    with served(tmp_path) as (server, client):
        assert client.post("/api/session", json=subject).json() == before
        server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=60)[1]
    assert len(before["moves"]) == 2
    assert server.returncode == 0


def test_a_busy_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"port {port} is in use" in cli.error("serve", "--port", port)


def test_a_missing_extra_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[web]"' in cli.error("serve")


def test_a_missing_folder_is_named(cli, tmp_path):
    assert "typo is not a folder" in cli.error("serve", tmp_path / "typo")
