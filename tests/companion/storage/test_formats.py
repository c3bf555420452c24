"""Every released format opens whole, and an upgrade leaves the earlier program its data."""

import json
import os
import shutil
import socket
import sqlite3
from contextlib import closing

import pytest

from companion.storage import files
from companion.storage.backup import back_up, restore
from companion.storage.files import FORMAT_1_NAME
from tests.companion.storage.folders import (
    FIXTURES,
    alter,
    exported,
    exported_from,
    flip,
    flip_after,
    format_1_folder,
    holds,
)
from tests.party import ANN
from tests.server import Server


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "released"


@pytest.fixture
def shown(folder):
    return format_1_folder(folder)


@pytest.mark.parametrize("way", ["in place", "restored"])
@pytest.mark.parametrize(("version", "name"), [(1, FORMAT_1_NAME), (2, files.FILE_NAME)])
def test_a_journal_of_every_released_format_opens_whole(tmp_path, opened, version, name, way):
    if way == "restored":
        restore(tmp_path, FIXTURES / f"format-{version}.db")
    else:
        shutil.copy(FIXTURES / f"format-{version}.db", tmp_path / name)
    expected = json.loads((FIXTURES / f"format-{version}.json").read_text())
    party = opened(tmp_path)
    assert holds(party.state, expected["state"])
    assert holds(exported(party), expected["evenings"])
    assert holds(party.do("redo")["game"], expected["after_redo"])
    while party.state["undo"]:
        party.do("undo")
    assert party.game is None


def test_a_format_1_folder_opens_as_a_pulled_plug_left_it(folder, shown, opened):
    party = opened(folder)
    party.restart()
    assert party.notices == []
    assert holds(party.game, shown["game"])
    assert holds(exported(party), shown["export"]["evenings"])
    assert party.state["countdown"]["left_ms"] < 297_000
    assert party.box.access.secrets.code == shown["code"]


@pytest.mark.parametrize("command_id", ["a tap", "earlier tap"])
def test_an_id_that_the_earlier_program_applied_is_not_applied_again(folder, shown, opened, command_id):
    assert opened(folder).do("add_player", id=command_id)["revision"] == shown["revision"]


def test_an_upgrade_never_changes_the_earlier_programs_journal(folder, shown, opened):
    old_files = files.holders(folder / FORMAT_1_NAME)[:2]
    before = [path.read_bytes() for path in old_files]
    party = opened(folder)
    party.do("new_evening")
    party.restart()
    assert [path.read_bytes() for path in old_files] == before


def test_a_rotten_format_1_log_costs_nothing(folder, shown):
    flip(files.log_of(folder / FORMAT_1_NAME), 9000)
    assert holds(exported_from(folder), shown["export"]["evenings"])


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: flip_after(path, b'"winners":'), "Lost: 1 change around game 1 of evening 2."),
        (
            lambda path: alter(path, "UPDATE entries SET entry = replace(entry, '[3]', '[7]')"),
            "Lost: 1 change around game 1 of evening 2.",
        ),
        (lambda path: path.write_bytes(bytes(4096) + path.read_bytes()[4096:]), "is not a database"),
    ],
)
def test_a_damaged_format_1_journal_gives_up_what_is_whole(folder, shown, opened, spoil, said):
    alter(folder / FORMAT_1_NAME, "PRAGMA wal_checkpoint")
    spoil(folder / FORMAT_1_NAME)
    party = opened(folder)
    assert said in party.state["notices"][0]
    assert holds(exported(party)[-1], shown["export"]["evenings"][-1])


def test_format_1_games_outlive_the_only_entry_with_their_players(folder, shown):
    alter(folder / FORMAT_1_NAME, "UPDATE entries SET entry = '' WHERE evening = 2 AND entry LIKE '%opened%'")
    evening = exported_from(folder)[0]
    assert holds(evening["games"], shown["export"]["evenings"][0]["games"])
    assert [row["name"] for row in evening["scoreboard"] if row["wins"]] == ["Player 3"]


def test_an_upgrade_on_a_full_disk_plays_from_the_old_file_until_there_is_room(folder, shown, opened, fill_the_disk):
    alter(folder / FORMAT_1_NAME, "PRAGMA wal_checkpoint")
    free_some_room = fill_the_disk()
    party = opened(folder)
    said, evenings = party.notices, exported(party)
    party.do("rename", ANN, name="Annie")
    free_some_room()
    assert said == ["Not saving"]
    assert holds(evenings, shown["export"]["evenings"])
    party.restart()
    assert party.roster("name")[0] == "Annie"


def test_systemd_is_asked_to_wait_longer_for_a_larger_journal(folder, shown, tmp_path_factory):
    alter(folder / FORMAT_1_NAME, "CREATE TABLE ballast AS SELECT zeroblob(10000000)")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := str(tmp_path_factory.mktemp("run") / "notify"))
        with Server(folder, env=os.environ | {"NOTIFY_SOCKET": address}):
            name, _, microseconds = systemd.recv(100).partition(b"=")
    assert name == b"EXTEND_TIMEOUT_USEC"
    assert int(microseconds) > 180 * 10**6


def the_earlier_program_renames_ann(folder):
    with closing(sqlite3.connect(folder / FORMAT_1_NAME)) as connection, connection:
        n, evening, text = connection.execute("SELECT * FROM entries ORDER BY n DESC").fetchone()
        text = text.replace(f'"n":{n}', f'"n":{n + 1}').replace('"Ann"', '"Old Ann"')
        connection.execute("INSERT INTO entries VALUES (?, ?, ?)", (n + 1, evening, text))


def test_after_a_failed_upgrade_the_next_one_takes_up_where_the_earlier_program_left_off(folder, shown, opened):
    party = opened(folder)
    party.close()
    the_earlier_program_renames_ann(folder)
    party.open()
    assert party.roster("name")[0] == "Old Ann"
    assert [evening["evening"] for evening in exported(party)] == [2, 3]
    assert party.notices == []


def test_when_both_programs_have_played_neither_loses_anything(folder, shown, opened):
    party = opened(folder)
    party.do("rename", ANN, name="New Ann")
    party.do("delete_evening", evening=2)
    party.close()
    the_earlier_program_renames_ann(folder)
    party.open()
    assert "What it played is now evening 4" in party.state["notices"][0]
    party.do("add_player")
    party.restart()
    names = {evening["evening"]: evening["players"][0]["name"] for evening in exported(party)}
    assert names == {3: "New Ann", 4: "Old Ann"}


def test_rot_in_the_old_file_does_not_reach_the_new_one(folder, shown, opened):
    party = opened(folder)
    party.close()
    files.log_of(folder / FORMAT_1_NAME).write_bytes(b"")
    party.open()
    assert holds(exported(party), shown["export"]["evenings"])


def test_a_restore_replaces_the_games_of_a_folder_that_was_never_upgraded(history, folder, shown, tmp_path):
    back_up(history.stopped, tmp_path / "backup.db")
    kept, _ = restore(folder, tmp_path / "backup.db")
    assert exported_from(folder) == history.export
    restore(folder, kept)
    assert holds(exported_from(folder), shown["export"]["evenings"])
