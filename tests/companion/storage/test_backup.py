import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.common.errors import Refusal
from companion.reports.description import describe
from companion.storage.archive import Archive
from companion.storage.backup import back_up, restore
from tests.party import ANN, Party

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def backup(party, tmp_path):
    party.plays("ratslap", 2).let_the_disk_catch_up()
    back_up(party.folder, tmp_path / "backup.db")
    party.do("finish", winners=[ANN])
    party.close()
    return tmp_path / "backup.db"


def test_a_restore_keeps_the_code_and_a_copy_of_what_it_replaces(party, backup):
    code = party.box.access.secrets.code
    kept = restore(party.folder, backup)
    party.open()
    assert (party.game["phase"], party.box.access.secrets.code) == ("playing", code)
    assert Archive(kept).evening(1).history().head.game.phase == "over"


def test_a_backup_never_overwrites(party, backup):
    with pytest.raises(Refusal, match="already exists"):
        back_up(party.folder, backup)


def altered(statement):
    def alter(path):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(statement)

    return alter


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (Path.unlink, "is not a file"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_text("name,wins\n" * 20), "is not a database"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096]), "is damaged or cut short"),
        (altered("PRAGMA application_id = 0"), "is not a Rat Referee database"),
        (altered("PRAGMA user_version = 7"), "backup.db is in format 7, from a newer"),
        (altered("UPDATE entries SET entry = '{}' WHERE n = 2"), "is damaged"),
        (altered("""UPDATE entries SET entry = replace(entry, '"player":2', '"player":9')"""), "is damaged"),
        (altered("DROP TABLE entries"), "is damaged"),
    ],
)
def test_a_bad_file_is_refused_and_the_present_data_is_untouched(party, backup, spoil, reason):
    before = (party.folder / "journal.db").read_bytes()
    spoil(backup)
    with pytest.raises(Refusal, match=reason):
        restore(party.folder, backup)
    assert ((party.folder / "journal.db").read_bytes(), list(party.folder.glob("before-*"))) == (before, [])


def holds(found, expected):
    """A later release may add fields, but must not lose or change one."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


@pytest.mark.parametrize("version", [1])
def test_a_journal_of_every_released_format_opens_whole(tmp_path, version):
    shutil.copy(FIXTURES / f"format-{version}.db", tmp_path / "journal.db")
    expected = json.loads((FIXTURES / f"format-{version}.json").read_text())
    with closing(Party(tmp_path)) as party:
        assert holds(party.state, expected["state"])
        assert holds([describe(party.box.history(n)) for n in (1, 2)], expected["evenings"])
        assert holds(party.do("redo")["game"], expected["after_redo"])
        while party.state["undo"]:
            party.do("undo")
        assert party.game is None
