import os
import shutil

import httpx
import pytest

from evo.api.training import train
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


@pytest.fixture
def address(folder, database):
    with serving(folder, database) as address:
        yield address


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, so it must not outlast its tests."""
    name = os.environ.get("EVO_BROWSER", "chromium")
    program, launch = {"chromium": (CHROMIUM, chromium), "firefox": (FIREFOX, firefox)}[name]
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {name} on PATH")
    with launch() as browser:
        yield browser


@pytest.fixture
def open_page(browser, address):
    """Opens pages that must raise no script error and ask nothing of any other server."""
    pages, faults, asked = [], [], []

    def open_page(path, **options):
        page = browser.new_page(base_url=address, **options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: asked.append(request.url.removeprefix("blob:")))
        page.goto(path)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
    assert all(url.startswith(f"{address}/") for url in asked)
