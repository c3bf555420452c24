"""Backing up and restoring, from the command line."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from companion.common.errors import Refusal, SetupError
from companion.common.folder import claimed, move_into_place, unusable, unused_name
from companion.storage import database
from companion.storage.archive import Archive, apply_strictly
from companion.table.evening import Evening


def open_archive(folder: Path) -> Archive:
    path = folder / database.FILE_NAME
    try:
        database.check(path)
    except FileNotFoundError:
        raise SetupError(f"There are no saved games in {folder}; name the right folder with --data.") from None
    except database.Damaged as damage:
        raise SetupError(f"{path} {damage}; start Rat Referee once, and it will save what it can.") from None
    except (OSError, sqlite3.Error) as error:
        raise unusable(folder, error) from None
    return Archive(path)


def back_up(folder: Path, target: Path) -> None:
    archive = open_archive(folder)
    if target.exists():
        raise Refusal(f"{target} already exists; choose another name.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            archive.copy_to(draft := Path(scratch) / "backup")
            draft.replace(target)
    except OSError as error:
        raise SetupError(f"Cannot write {target}: {error.strerror}. Choose another place.") from None


def restore(folder: Path, backup: Path) -> Path | None:
    """Returns where the data that it replaced was kept."""
    path = folder / database.FILE_NAME
    if not backup.is_file():
        raise Refusal(f"{backup} is not a file; check the name. Nothing was changed.")
    try:
        with claimed(folder), tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch) / "restored"
            _copy_with_log(backup, draft)
            _verify(draft, backup)
            kept = _keep_present_data(path, Path(scratch)) if path.exists() else None
            database.replace(path, draft)
            return kept
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"Cannot restore {backup} ({error}); the present data is untouched.") from None


def _copy_with_log(source: Path, target: Path) -> None:
    """A journal copied by hand from a running box has its latest games in the log beside it."""
    shutil.copyfile(source, target)
    if (log := database.companions(source)[0]).exists():
        shutil.copyfile(log, database.companions(target)[0])


def _verify(draft: Path, backup: Path) -> None:
    try:
        database.check(draft)
        with closing(database.connect(draft, writable=True)) as connection:
            if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != b"ok":
                raise database.Damaged("is damaged")
            _verify_entries(connection)
    except database.NewerFormat as newer:
        raise Refusal(str(newer).replace(str(draft), str(backup))) from None
    except (database.Damaged, ValueError) as damage:
        fault = damage if isinstance(damage, database.Damaged) else "is damaged"
        raise Refusal(f"{backup} {fault}, so nothing was changed; give a file made by `backup`.") from None


def _verify_entries(connection: sqlite3.Connection) -> None:
    evening = Evening(0)
    for number, evening_number, text in connection.execute("SELECT n, evening, entry FROM entries ORDER BY n"):
        evening = evening if evening_number == evening.number else Evening(evening_number)
        apply_strictly(evening, number, text)


def _keep_present_data(path: Path, scratch: Path) -> Path:
    kept = unused_name(path.parent, "before-restore-{}.db")
    try:
        database.check(path)
    except (database.Damaged, database.NewerFormat):
        _copy_with_log(path, kept)
    else:
        Archive(path).copy_to(scratch / "kept")
        move_into_place(scratch / "kept", kept)
    return kept
