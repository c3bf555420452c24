import shutil
import signal
from contextlib import closing
from typing import NamedTuple

import pytest

from tests.companion.storage.folders import exported, play_four_evenings, unplugged
from tests.party import Party


class History(NamedTuple):
    """The same evenings in two folders, and what the box was showing."""

    stopped: object
    unplugged: object
    export: list
    state: dict
    code: str


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    home = tmp_path_factory.mktemp("history")
    with closing(Party(home / "stopped")) as party:
        play_four_evenings(party)
        copy = unplugged(party, home / "unplugged")
        return History(party.folder, copy, exported(party), party.state, party.box.access.secrets.code)


@pytest.fixture
def stopped(history, tmp_path):
    return shutil.copytree(history.stopped, tmp_path / "stopped")


@pytest.fixture
def killed(history, tmp_path):
    return shutil.copytree(history.unplugged, tmp_path / "killed")


@pytest.fixture
def opened():
    """Opens a folder for play, and closes it after the test."""
    parties = []
    yield lambda folder: parties.append(Party(folder)) or parties[-1]
    for party in parties:
        party.close()


@pytest.fixture
def fill_the_disk():
    """Gives a function after which no file can grow past its first page, and which returns the cure."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN

    def free():
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
        return free

    yield fill
    free()
