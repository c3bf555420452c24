import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.common.errors import SetupError
from tests.party import ANN
from tests.server import Server


@pytest.fixture
def journal(party):
    party.plays("rat_hiders")
    for count in range(200):
        party.do("set_ladder", ANN, count=count)
    party.close()
    return party.folder / "journal.db"


def zeroed(start, end):
    return lambda content: content[:start] + bytes(len(content[start:end])) + content[end:]


@pytest.mark.parametrize(
    ("damage", "ladders"),
    [
        pytest.param(lambda content: b"", None, id="empty"),
        pytest.param(lambda content: bytes(len(content)), None, id="all zeros"),
        pytest.param(lambda content: content[: len(content) * 3 // 4], range(100, 199), id="truncated"),
        pytest.param(lambda content: content[:50], None, id="half a header"),
        pytest.param(zeroed(0, 4096), [199], id="no first page"),
        pytest.param(zeroed(32768, 40960), [199], id="a hole"),
        pytest.param(lambda content: content.replace(b'"ladder":50,', b'"ladder":\0\0,'), [199], id="one bad row"),
        pytest.param(
            lambda content: content.replace(b'"player":1,"ladder":50,', b'"player":9,"ladder":50,'),
            [199],
            id="one wrong digit",
        ),
    ],
)
def test_a_damaged_file_is_kept_aside_and_what_can_be_is_recovered(party, journal, damage, ladders):
    journal.write_bytes(damaged := damage(journal.read_bytes()))
    party.open()
    assert (party.folder / "damaged-1.db").read_bytes() == damaged
    assert "kept as damaged-1.db" in party.state["notices"][0]
    assert party.seat(ANN)["ladder"] in ladders if ladders else party.game is None
    party.do("add_player", name="Later")
    party.restart()
    assert (party.roster("name")[-1], party.notices) == ("Later", [])


@pytest.mark.parametrize(("lose", "said"), [(Path.unlink, "had gone"), (lambda path: path.write_text(""), "is empty")])
def test_games_still_in_the_log_outlive_the_file(tmp_path, lose, said):
    with Server(tmp_path) as server:
        before = server.plays("rat_hiders")
        server.stop()
        lose(tmp_path / "journal.db")
        server.start()
        assert said in server.greeting
        assert server.state["game"] == before["game"]


def test_a_newer_format_is_refused_untouched(party, journal):
    with closing(sqlite3.connect(journal)) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = {path: path.read_bytes() for path in party.folder.iterdir()}
    with pytest.raises(SetupError, match="format 2, from a newer Rat Referee"):
        party.open()
    assert {path: path.read_bytes() for path in party.folder.iterdir()} == before
