"""Adds entries to a format 2 file, and keeps its contents up to date."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import replace

from companion.storage import database
from companion.storage.database import CONTENTS_EVENING, Database
from companion.storage.encoding import encode
from companion.storage.records import ENTRY, TIME_PLAYED, Record, seal
from companion.table.entry import Entry


class Appender:
    """After a commit has failed it no longer matches the file, so make another."""

    def __init__(self, file: Database, connection: sqlite3.Connection) -> None:
        self._journal = file.journal
        self._connection = connection
        self._contents_place, self.contents = file.latest_contents(connection)
        self._length = self._last_n = 0
        for part in file.parts(connection, self.contents.current, "DESC"):
            self._length = self._length or part.place + 1
            if part.record.kind == ENTRY:
                self._last_n = part.record.n
                break

    def commit(self, entries: Iterable[Entry], times: Mapping[int, int]) -> list[bytes]:
        """Store all of them or none, and return the lines that were added."""
        before, rows = self.contents, []
        with self._connection:
            for entry in entries:
                # A commit that seemed to fail may have reached the file.
                if (entry.evening, entry.n) > (self.contents.current, self._last_n):
                    rows += self._add_entry(entry)
            for game, nanoseconds in times.items():
                rows += self._add(Record(TIME_PLAYED, game, b"%d" % nanoseconds))
            if self.contents != before:
                self.store_contents()
        return [line for _, line in rows]

    def store_contents(self) -> None:
        self._list({self.contents.current: self._length})
        self._contents_place += 1
        database.delete(self._connection, CONTENTS_EVENING)
        rows = seal(self._journal, CONTENTS_EVENING, self._contents_place, self.contents.as_record())
        database.insert(self._connection, rows)

    def _add_entry(self, entry: Entry) -> list[tuple[int, bytes]]:
        if entry.evening != self.contents.current:
            self._list({self.contents.current: self._length, entry.evening: 0})
            self._length = 0
        if deleted := entry.deleted_evening:
            lengths = {evening: length for evening, length in self.contents.lengths.items() if evening != deleted}
            self.contents = replace(self.contents, lengths=lengths)
            database.delete(self._connection, deleted)
        # An evening that lost everything is opened again by the box itself, before anyone has seen the note.
        if self._length:
            self.contents = replace(self.contents, note=None)
        self._last_n = entry.n
        return self._add(Record(ENTRY, entry.n, encode(entry).encode()))

    def _add(self, record: Record) -> list[tuple[int, bytes]]:
        rows = list(seal(self._journal, self.contents.current, self._length, record))
        database.insert(self._connection, rows)
        self._length += 1
        return rows

    def _list(self, lengths: dict[int, int]) -> None:
        self.contents = replace(self.contents, lengths=self.contents.lengths | lengths)
