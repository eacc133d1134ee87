"""A real server in this process, and a real browser."""

import shutil
import threading
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from evo.web.server import address_of, build_server, listen

TINY = {"population": 4, "size": 9, "playoff_games": 4, "playoff_nodes": 50, "workers": 1}
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
FIREFOX = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
FIREFOX_OFFLINE = {"network.dns.disabled": True, "network.connectivity-service.enabled": False}
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def serving(folder, database, listener=None):
    """The address of a server, on a free port unless a `listener` has one already."""
    with listener.dup() if listener else listen("127.0.0.1", 0) as own:
        server = build_server(folder, database, "127.0.0.1")
        thread = threading.Thread(target=server.run, args=([own],))
        address = address_of(own)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def chromium():
    """With the cache for Back and Forward that people have, and Playwright would turn off."""
    expect.set_options(timeout=30_000)
    options = {"args": OFFLINE, "ignore_default_args": ["--disable-back-forward-cache"]}
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, **options) as browser,
    ):
        yield browser


@contextmanager
def firefox():
    """The system's own, driven through WebDriver BiDi."""
    expect.set_options(timeout=30_000)
    options = {"channel": "moz-firefox", "firefox_user_prefs": FIREFOX_OFFLINE}
    with (
        sync_playwright() as playwright,
        playwright.firefox.launch(executable_path=FIREFOX, **options) as browser,
    ):
        yield browser


def refusal(response, status=400):
    """The one line of a request that must be refused."""
    assert response.status_code == status, response.text
    return response.json()["error"]
