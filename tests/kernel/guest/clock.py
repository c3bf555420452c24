"""The exact clock, which every timeout and every measured time in the guest relies on. Runs in the guest."""

import os
import time
from pathlib import Path

import pytest

from tests.kernel.guest import board


@pytest.fixture(scope="module", autouse=True)
def _the_guest():
    board.insist_on_the_guest()


@pytest.mark.parametrize("path", ["/run/out/scratch", "/dev/vda"], ids=["files", "disk"])
def test_waiting_for_the_host_takes_almost_no_time(path):
    with Path(path).open("wb", buffering=0) as file:
        began = time.monotonic()
        for _ in range(100):
            file.write(bytes(4096))
            os.fsync(file.fileno())
        # It takes 0.02 s, or 0.2 s if the host needs ten seconds. A clock that leaps makes it 10 s and more.
        assert time.monotonic() - began < 1
