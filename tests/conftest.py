import os

import pytest
from hypothesis import HealthCheck, settings

from tests.party import Party
from tests.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture
def party(tmp_path):
    party = Party(tmp_path / "data")
    yield party
    party.close()


@pytest.fixture
def laptop(tmp_path):
    party = Party(tmp_path / "data", wired=False, speaker=False)
    yield party
    party.close()


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as server:
        yield server


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NOTHING_SKIPPED"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped, but: {report.longrepr[2]}"
    return report
