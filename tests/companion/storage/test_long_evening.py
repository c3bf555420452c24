"""An evening that is long enough for the games of its old steps to be packed away."""

import tracemalloc

import pytest

from companion.storage.backup import open_archive
from companion.storage.pacing import Pacer
from tests.party import ANN, BEN

STEPS = 130


@pytest.mark.parametrize("restart", [False, True])
def test_undo_and_redo_pass_through_every_step(party, restart):
    games = [party.plays("ratslap", 2).game, party.do("start_game", game="rat_hiders")["game"]]
    games += [party.do("set_ladder", ANN, count=count)["game"] for count in range(1, STEPS)]
    if restart:
        party.restart()
    assert [party.do("undo")["game"] for _ in games[1:]] == games[-2::-1]
    assert [party.do("redo")["game"] for _ in games[1:]] == games[1:]


def test_a_packed_step_is_reseated_when_undo_reaches_it(party):
    party.plays("rat_hiders", 3)
    for count in range(1, STEPS):
        party.do("set_ladder", ANN, count=count)
    party.do("leave", BEN)
    for _ in range(100):
        party.do("undo")
    before = party.game
    party.restart()
    assert party.seat(BEN)["away"]
    assert party.game == before


def test_a_step_costs_little_memory(party):
    party.plays("rat_hiders", 10)
    archive = open_archive(party.folder)
    archive.evening(1)
    for count in range(1000):
        party.do("set_ladder", count % 10 + 1, count=count % 7)
    party.let_the_disk_catch_up()
    tracemalloc.start()
    evening = archive.evening(1)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size / evening.revision < 500


def test_long_reading_pauses_only_when_the_table_has_just_changed(monkeypatch):
    pauses, pacer = [], Pacer()
    monkeypatch.setattr("companion.storage.pacing.monotonic", lambda: 100)
    monkeypatch.setattr("companion.storage.pacing.sleep", pauses.append)
    assert list(pacer.paced("abc")) == ["a", "b", "c"]
    assert pauses == []
    pacer.table_changed()
    list(pacer.paced("abc"))
    assert len(pauses) == 1
