"""The journal's file: its schema, its version, and whether one is fit to use."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from companion.common.errors import SetupError
from companion.common.folder import move_into_place
from companion.storage.encoding import encode
from companion.table.entry import Entry

FILE_NAME = "journal.db"
FORMAT = 1
APPLICATION_ID = int.from_bytes(b"Rats")
_SQLITE_MAGIC = b"SQLite format 3\0"
_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE entries (n INTEGER PRIMARY KEY, evening INTEGER NOT NULL, entry TEXT NOT NULL);
CREATE INDEX entries_by_evening ON entries (evening);
CREATE TABLE time_played (game INTEGER PRIMARY KEY, nanoseconds INTEGER NOT NULL);
"""


class Damaged(Exception):
    """Its message finishes the sentence 'The file ...'."""


class NewerFormat(SetupError):
    def __init__(self, path: Path, version: int) -> None:
        super().__init__(
            f"{path} is in format {version}, from a newer Rat Referee than this one (format {FORMAT}); "
            "it is untouched, so upgrade to open it."
        )


def connect(path: Path, *, writable: bool = False) -> sqlite3.Connection:
    if writable:
        return _open(path, "mode=rw", "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON")
    try:
        return _open(path, "mode=ro", "PRAGMA user_version")
    except sqlite3.OperationalError:
        # Even a reader makes files beside the database, which a full or read-only disk refuses. With nothing in
        # the log it can do without them.
        log = companions(path)[0]
        if log.exists() and log.stat().st_size:
            raise
        return _open(path, "mode=ro&immutable=1", "PRAGMA user_version")


def _open(path: Path, how: str, first_statements: str) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.absolute().as_uri()}?{how}", uri=True, timeout=2)
    # Bytes, so that damaged text is the decoder's business and not an error in the middle of a query.
    connection.text_factory = bytes
    try:
        connection.executescript(first_statements)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def companions(path: Path) -> list[Path]:
    """The files that SQLite keeps beside a database."""
    return [path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "-journal")]


def insert(connection: sqlite3.Connection, entry: Entry) -> None:
    connection.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", (entry.n, entry.evening, encode(entry)))
    if entry.deleted_evening:
        connection.execute("DELETE FROM entries WHERE evening = ?", (entry.deleted_evening,))


def create(path: Path, entries: Iterable[Entry] = ()) -> None:
    """Built aside and moved in, so that an empty journal can only mean damage."""
    draft = path.with_name(f"{path.name}.new")
    for leftover in (draft, *companions(draft)):
        leftover.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as connection:
        connection.executescript(f"PRAGMA synchronous=OFF; {_SCHEMA}")
        with connection:
            for entry in entries:
                insert(connection, entry)
        connection.execute("PRAGMA journal_mode=WAL")
    replace(path, draft)


def replace(path: Path, finished: Path) -> None:
    # The old file's log would be played into the new one.
    for leftover in companions(path):
        leftover.unlink(missing_ok=True)
    move_into_place(finished, path)


def check(path: Path) -> None:
    """Raises Damaged or NewerFormat. The header is read first: SQLite discards an empty file's log."""
    with path.open("rb") as file:
        header = file.read(100)
    if not header:
        raise Damaged("is empty")
    if not header.startswith(_SQLITE_MAGIC):
        raise Damaged("is not a database")
    if int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise Damaged("is not a Rat Referee database")
    _check_version(path, int.from_bytes(header[60:64]))
    try:
        with closing(connect(path)) as connection:
            _check_version(path, connection.execute("PRAGMA user_version").fetchone()[0])
            if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != b"ok":
                raise Damaged("is damaged")
            connection.execute("SELECT n, evening, entry, game, nanoseconds FROM entries, time_played LIMIT 0")
    except UnicodeDecodeError:
        raise Damaged("is damaged") from None
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (
            sqlite3.SQLITE_CORRUPT,
            sqlite3.SQLITE_NOTADB,
            sqlite3.SQLITE_ERROR,
        ):
            raise Damaged("is damaged or cut short") from None
        raise


def _check_version(path: Path, version: int) -> None:
    if version > FORMAT:
        raise NewerFormat(path, version)
