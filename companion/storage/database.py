"""Format 2: an SQLite file of sealed lines. Whatever is read from it is verified on the way."""

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from companion.storage import files
from companion.storage.connection import APPLICATION_ID, FORMAT, PAGE_BYTES, known_format, reading
from companion.storage.records import LINE, Part, Record, ids_of, unseal, whole_records
from companion.storage.source import Contents, Damaged

# The contents are filed before the first evening. Their place rises with each change, so the latest can be told.
CONTENTS_EVENING = 0

_TABLE = "CREATE TABLE lines (id INTEGER PRIMARY KEY, line BLOB NOT NULL)"
# With auto_vacuum there is no list of free pages, in which one bad bit could have a page of games written over.
SCHEMA = f"""
PRAGMA page_size = {PAGE_BYTES};
PRAGMA auto_vacuum = FULL;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
{_TABLE};
"""


class Database:
    """A source that is sound as far as anyone has looked. Opening it checks only its two ends."""

    damage: str | None = None

    def __init__(self, path: Path) -> None:
        self.path = path
        # Read first, because a running referee adds to the copy only after each commit.
        copied = _end_of_copy(files.tonight_of(path))
        with reading(path) as connection:
            known_format(path, connection.execute("PRAGMA user_version").fetchone()[0])
            if connection.execute("SELECT sql FROM sqlite_master").fetchall() != [(_TABLE.encode(),)]:
                raise Damaged("is damaged")
            last = _verified(connection.execute("SELECT id, line FROM lines ORDER BY id DESC LIMIT 1").fetchone())
        self.journal = last.journal
        # The last line known to have been written. Whoever adds to the file keeps it up to date.
        self.last = last
        if copied and copied.journal != last.journal:
            raise Damaged("was replaced by another")
        if copied and copied.id > last.id:
            raise Damaged("had lost its latest changes")

    def contents(self) -> Contents:
        with reading(self.path) as connection:
            return self.latest_contents(connection)[1]

    def records(self, evening: int) -> Iterator[Record]:
        with reading(self.path) as connection:
            contents, length = self.latest_contents(connection)[1], 0
            for place, record in whole_records(self.parts(connection, evening)):
                if place != length:
                    raise Damaged("is damaged")
                length += 1
                yield record
            if length < contents.lengths.get(evening, 0):
                raise Damaged("is damaged")

    def latest_contents(self, connection: sqlite3.Connection) -> tuple[int, Contents]:
        """The contents, and their place."""
        for place, record in whole_records(self.parts(connection, CONTENTS_EVENING)):
            return place, Contents.from_record(record)
        raise Damaged("is damaged")

    def parts(self, connection: sqlite3.Connection, evening: int, order: str = "ASC") -> Iterator[Part]:
        for row in select(connection, evening, order):
            if (part := _verified(row)).journal != self.journal:
                raise Damaged("was replaced by another")
            yield part


def select(connection: sqlite3.Connection, evening: int, order: str = "ASC") -> Iterator[tuple[int, bytes]]:
    return connection.execute(
        f"SELECT id, line FROM lines WHERE id BETWEEN ? AND ? ORDER BY id {order}", ids_of(evening)
    )


def insert(connection: sqlite3.Connection, rows: Iterable[tuple[int, bytes]]) -> None:
    connection.executemany("INSERT INTO lines VALUES (?, ?)", rows)


def delete(connection: sqlite3.Connection, evening: int) -> None:
    connection.execute("DELETE FROM lines WHERE id BETWEEN ? AND ?", ids_of(evening))


def _verified(row: tuple[int, object] | None) -> Part:
    if row and isinstance(row[1], bytes) and (part := unseal(row[1])) and part.id == row[0]:
        return part
    raise Damaged("is damaged")


def _end_of_copy(path: Path) -> Part | None:
    try:
        with path.open("rb") as file:
            file.seek(max(0, files.size(path) - 3 * PAGE_BYTES))
            parts = [part for line in LINE.findall(file.read()) if (part := unseal(line))]
    except OSError:
        return None
    return parts[-1] if parts else None
