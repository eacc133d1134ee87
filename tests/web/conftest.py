import os
import shutil
from functools import cache

import httpx
import pytest

from evo.api.training import train
from evo.web.server import address_of, listen
from tests.web.serving import CHROMIUM, FIREFOX, TINY, chromium, firefox, serving


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    return train(tmp_path_factory.mktemp("trained") / "tiny", generations=2, **TINY).folder


@pytest.fixture
def folder(tmp_path, tiny_run):
    """The served folder, with one run in it."""
    shutil.copytree(tiny_run, tmp_path / "served" / "tiny")
    return tmp_path / "served"


@pytest.fixture
def database(tmp_path):
    return tmp_path / "testbed.db"


@pytest.fixture(scope="package")
def listener():
    """Each test has a server of its own, but on one port, so that a window can serve them all."""
    with listen("127.0.0.1", 0) as listener:
        yield listener


@pytest.fixture
def address(folder, database, listener):
    with serving(folder, database, listener) as address:
        yield address


@pytest.fixture
def client(address):
    # Loading certificates, which plain HTTP never uses, would take longer than most tests.
    with httpx.Client(base_url=address, timeout=60, trust_env=False, verify=False) as client:
        yield client


@pytest.fixture(scope="package")
def browser():
    """Playwright keeps an event loop running in this thread, so it must not outlast its tests."""
    name = os.environ.get("EVO_BROWSER", "chromium")
    program, launch = {"chromium": (CHROMIUM, chromium), "firefox": (FIREFOX, firefox)}[name]
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {name} on PATH")
    with launch() as browser:
        yield browser


@pytest.fixture(scope="package")
def window(browser, listener):
    """One for a mouse and one for a finger. A new window costs far more than a new tab."""

    @cache
    def window(has_touch):
        context = browser.new_context(base_url=address_of(listener), has_touch=has_touch)
        context.new_page()  # which keeps it open
        return context

    return window


@pytest.fixture
def open_page(browser, window, address):
    """Opens pages that must raise no script error and ask nothing of any other server.

    Any other option than these two gives a page its own window.
    """
    pages, faults, asked = [], [], []

    def open_page(path, has_touch=False, viewport=None, **options):
        if options:
            page = browser.new_page(base_url=address, has_touch=has_touch, **options)
        else:
            page = window(has_touch).new_page()
        pages.append(page)
        if viewport:
            page.set_viewport_size(viewport)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: asked.append(request.url.removeprefix("blob:")))
        page.goto(path)
        return page

    yield open_page
    for page in pages:
        if page.url.startswith(address) and not page.is_closed():
            page.evaluate("localStorage.clear()")
        page.close()
    assert not faults
    assert all(url.startswith(f"{address}/") for url in asked)
