import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from tests.commands import Commands

# A shell starts background jobs deaf to Ctrl-C, and their children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def no_waiting_for_the_disk():
    """Only a power cut would show the difference, and the tests write thousands of files."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)
        yield


@pytest.fixture
def cli(capsys):
    return Commands(capsys)


@pytest.fixture
def fixtures():
    return Path(__file__).with_name("fixtures")


@pytest.fixture(scope="session")
def corpus():
    """Public games and positions, which the project does not ship."""
    if not os.environ.get("EVO_CORPUS"):
        pytest.skip("EVO_CORPUS does not name the public test data")
    return Path(os.environ["EVO_CORPUS"])
