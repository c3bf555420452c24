"""Writes any source out as a new format 2 file. Backups, restores, repairs and upgrades are all this one copy."""

import os
import secrets
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from companion.storage import database, files
from companion.storage.appender import Appender
from companion.storage.database import CONTENTS_EVENING, Database
from companion.storage.records import seal
from companion.storage.source import Damaged, Source, count_records
from companion.table.entry import Entry


def write_copy(source: Source, target: Path, unsaved: Sequence[Entry] = (), *, for_play: bool = False) -> None:
    """Leave `target` as one file, on the disk and verified, or raise and leave nothing."""
    files.remove(target)
    try:
        with closing(sqlite3.connect(target)) as connection:
            connection.executescript(f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; {database.SCHEMA}")
            _fill(connection, source)
            if unsaved:
                with connection:
                    (appender := Appender(Database(target), connection)).commit(unsaved, {})
                    appender.store_contents()
            if for_play:
                connection.execute("PRAGMA journal_mode=WAL")
        _verify(target)
    except BaseException:
        files.remove(target)
        raise


def install(source: Source, path: Path, keep_as: Path | None = None) -> None:
    """Make a copy of `source` the journal at `path`, all or nothing. The files that it replaces can be kept."""
    write_copy(source, draft := files.beside(path, ".new"), for_play=True)
    if keep_as:
        files.keep_aside(path, keep_as)
    files.replace(path, draft)


def _fill(connection: sqlite3.Connection, source: Source) -> None:
    # Each copy has a name of its own, so that a salvage never mixes the lines of two.
    journal, contents, lengths = secrets.token_hex(4).encode(), source.contents(), {}
    with connection:
        for evening in contents.evenings:
            for place, record in enumerate(source.records(evening)):
                database.insert(connection, seal(journal, evening, place, record))
                lengths[evening] = place + 1
        lengths.setdefault(contents.current, 0)
        database.insert(connection, seal(journal, CONTENTS_EVENING, 0, replace(contents, lengths=lengths).as_record()))


def _verify(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
        if hasattr(os, "posix_fadvise"):
            # Otherwise it would be read back from memory, and not from the card.
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    try:
        count_records(Database(path))
    except Damaged:
        raise OSError(0, "what was written did not read back the same") from None
