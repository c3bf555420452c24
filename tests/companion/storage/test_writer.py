"""A disk in trouble, staged. tests/kernel has the same faults on a real file system."""

import sqlite3
import threading

import pytest

from companion.storage.writer import Writer
from tests.companion.storage.folders import evenings_in
from tests.party import BEN


@pytest.fixture(params=["stalls", "fails"])
def mend(request, party, monkeypatch):
    """Breaks the disk, and gives the function that mends it."""
    party.plays("ratslap", 2).let_the_disk_catch_up()
    is_tried, is_mended, commit = threading.Event(), threading.Event(), Writer._commit

    def troubled(*arguments):
        is_tried.set()
        if request.param == "fails" and not is_mended.is_set():
            raise sqlite3.OperationalError("database or disk is full")
        is_mended.wait()
        commit(*arguments)

    monkeypatch.setattr(Writer, "_commit", troubled)
    party.disk_is_faulty = True
    party.do("rename", BEN, name="Benny")
    is_tried.wait()
    yield is_mended.set
    is_mended.set()


def test_play_goes_on_and_is_written_when_the_disk_returns(party, mend):
    party.slap({2: 0}, then=7000)
    assert not party.box.state()["saved"]
    party.wait(1)
    assert party.seat(BEN)["firsts"] == 1
    assert party.notices == ["Not saving"]
    mend()
    party.disk_is_faulty = False
    party.wait(1)
    assert party.box.state()["saved"]
    assert party.notices == []
    party.restart()
    assert party.seat(BEN)["firsts"] == 1
    assert party.roster("name") == ["Ann", "Benny"]


def test_a_backup_holds_what_the_disk_has_not_taken(party, mend, tmp_path):
    party.box.journal.archive.copy_to(tmp_path / "copy.db")
    assert evenings_in(tmp_path / "copy.db")[1].roster[BEN].name == "Benny"
