"""Reads a journal in format 1, sound or damaged, without changing it.

Format 1 has no checksums, so an entry counts as whole if it can be decoded and fits those before it.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.storage import files
from companion.storage.connection import PAGE_BYTES, format_of, known_format, reading
from companion.storage.encoding import encode
from companion.storage.format_1 import decode_format_1
from companion.storage.losses import Loss, report
from companion.storage.raw import Finds, windows
from companion.storage.records import ENTRY, TIME_PLAYED, Record
from companion.storage.replay import replay
from companion.storage.source import Contents, Damaged
from companion.table.entry import Entry
from companion.table.evening import Evening

# Every entry starts with this, and no text inside one can.
_SIGNATURE = b'{"n":'


class Format1:
    def __init__(self, path: Path, damage: str | None = None) -> None:
        """Raises Damaged unless SQLite finds the file sound. Given the `damage`, it reads raw bytes instead."""
        self.damage = damage
        self._path, self._is_sound = path, not damage
        self._times: dict[int, int] = {}
        evenings, last_n = self._check() if self._is_sound else (set(), 0)
        # SQLite takes a bad frame for the end of the log, so the log is searched for what comes after.
        holders = [files.log_of(path)] if self._is_sound else [files.log_of(path), path]
        self._finds = Finds(holders)
        for holder in holders:
            for evening, n, offset, length in _scan(holder):
                if n > last_n:
                    self._finds.add(evening, n, holder, offset, length)
        self._take_stock(sorted({*evenings, *self._finds.evenings}), last_n)

    def contents(self) -> Contents:
        return self._contents

    def records(self, evening: int) -> Iterator[Record]:
        if evening in self._contents.evenings:
            yield from (Record(ENTRY, n, encode(e).encode()) for n, e in self._entries(Evening(evening)) if e)
        if evening == self._contents.current:
            yield from (Record(TIME_PLAYED, game, b"%d" % time) for game, time in self._times.items())

    def _check(self) -> tuple[set[int], int]:
        """Returns the evenings, and the last entry's number."""
        with reading(self._path) as connection:
            known_format(self._path, connection.execute("PRAGMA user_version").fetchone()[0])
            if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != b"ok":
                raise Damaged("is damaged")
            times = "SELECT game, CAST(nanoseconds AS INTEGER) FROM time_played"
            self._times = dict(connection.execute(times))
            evenings = {number for (number,) in connection.execute("SELECT DISTINCT evening FROM entries")}
            return evenings, connection.execute("SELECT coalesce(max(n), 0) FROM entries").fetchone()[0]

    def _rows(self, evening: int) -> Iterator[tuple[int, bytes]]:
        if self._is_sound:
            with reading(self._path) as connection:
                query = "SELECT n, CAST(entry AS BLOB) FROM entries WHERE evening = ? ORDER BY n"
                yield from connection.execute(query, (evening,))
        yield from self._finds.read(evening)

    def _entries(self, evening: Evening) -> Iterator[tuple[int, Entry | None]]:
        """Each row's number, and its entry unless that is spoilt. They are applied to `evening` on the way."""
        has_gap = False
        for n, text in self._rows(evening.number):
            try:
                entry = decode_format_1(text)
            except ValueError:
                yield n, None
                continue
            has_gap |= not entry.opened and n != evening.revision + 1
            # With nothing missing before it, an entry that does not fit can only be wrong itself.
            if (entry.n, entry.evening) != (n, evening.number) or not (has_gap or evening.can_apply(entry)):
                yield n, None
                continue
            replay(evening, entry)
            if entry.step and entry.step.game == n:
                entry = replace(entry, players=evening.roster.players, options=evening.options)
            yield n, entry

    def _take_stock(self, numbers: list[int], sound_up_to: int) -> None:
        lengths, deleted, losses, last_n = dict.fromkeys(numbers, 0), set(), [], 0
        for number in numbers:
            for n, entry in self._entries(Evening(number)):
                # Gaps that SQLite vouches for were left by a deletion, or by a repair that has been reported.
                if n > max(last_n, sound_up_to) + 1 and (number == 1 or number - 1 in lengths or lengths[number]):
                    losses.append(Loss(number - 1 if entry and entry.opened else number, n - last_n - 1, last_n))
                if entry:
                    deleted.add(entry.deleted_evening)
                    lengths[number] += 1
                else:
                    losses.append(Loss(number, 1, n - 1))
                last_n = n
        kept = {number: length for number, length in lengths.items() if length and number not in deleted}
        if not self._is_sound:
            losses += [Loss(number) for number in range(1, max(kept, default=1)) if number not in kept]
        losses = sorted((loss for loss in losses if loss.evening not in deleted), key=lambda loss: loss.evening)
        self._contents = Contents(kept or {1: 0}, frozenset(loss.evening for loss in losses))
        if losses or self.damage:
            self.damage = self.damage or "is damaged"
            self._contents = replace(self._contents, note=report(self, losses, end_is_known=self._is_sound))


def fingerprint(path: Path) -> str:
    """Something that is quick to read, and changes whenever an earlier program adds to this journal."""
    with suppress(Damaged, sqlite3.Error, OSError):
        if format_of(path) == 1:
            with reading(path) as connection:
                last = connection.execute("SELECT n, entry FROM entries ORDER BY n DESC LIMIT 1").fetchone()
            return f"{zlib.crc32(repr(last).encode()):08x}"
    return f"{files.size(path)} bytes"


def _scan(path: Path) -> Iterator[tuple[int, int, int, int]]:
    """Each entry's evening, number, offset and length."""
    decoder = json.JSONDecoder()
    for offset, window in windows(path):
        start = -1
        while 0 <= (start := window.find(_SIGNATURE, start + 1)) < PAGE_BYTES:
            with suppress(ValueError, RecursionError):
                # Latin-1 keeps one character a byte, so the decoder's end position is a byte count.
                _, length = decoder.raw_decode(window[start:].decode("latin-1"))
                entry = decode_format_1(window[start : start + length])
                yield entry.evening, entry.n, offset + start, length
