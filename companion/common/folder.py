"""The data folder: who may use it, and how a file in it is replaced safely."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from companion.common.errors import SetupError


class FolderInUse(SetupError):
    pass


def unusable(folder: Path, error: OSError | sqlite3.Error) -> SetupError:
    reason = error.strerror if isinstance(error, OSError) else error
    return SetupError(f"Cannot use the data folder {folder} ({reason}); use sudo, or pick another with --data.")


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keep a second copy out. SQLite's own lock works on every system and dies with its process."""
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not (folder / "lock").exists():
            (folder / "lock").touch()
            give_to_folder_owner(folder / "lock")
        lock = sqlite3.connect(folder / "lock", timeout=1, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise unusable(folder, error) from None
    with closing(lock):
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                advice = "stop that one first (on a box: sudo systemctl stop rat-referee), or use another --data"
                raise FolderInUse(f"Rat Referee is already running on {folder}; {advice}.") from None
            # A card that has turned read-only can still referee, and says "not saving".
            if error.sqlite_errorcode != sqlite3.SQLITE_READONLY:
                raise unusable(folder, error) from None
        yield


def give_to_folder_owner(path: Path) -> None:
    """What root writes under sudo must stay usable by the service."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        owner = path.parent.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def move_into_place(finished: Path, target: Path) -> None:
    """After a power cut, `target` is the old file or the new one, whole."""
    with finished.open("rb+") as file:
        os.fsync(file.fileno())
    give_to_folder_owner(finished)
    finished.replace(target)
    if hasattr(os, "O_DIRECTORY"):
        folder = os.open(target.parent, os.O_DIRECTORY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_safely(target: Path, text: str) -> None:
    draft = target.with_name(f"{target.name}.new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    draft.write_text(text, encoding="utf-8")
    move_into_place(draft, target)


def unused_name(folder: Path, pattern: str) -> Path:
    """Numbered, because the box's date cannot be trusted."""
    return next(path for number in count(1) if not (path := folder / pattern.format(number)).exists())
