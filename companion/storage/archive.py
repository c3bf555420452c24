"""Reads a journal, whether or not a game is being written to it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from companion.common.errors import Refusal
from companion.common.roster import Player
from companion.storage import database
from companion.storage.encoding import decode
from companion.table.entry import Entry
from companion.table.evening import Evening
from companion.table.storage import Stored

# A tap that was being retried when an evening ended must not land in the next.
EARLIER_COMMANDS_REMEMBERED = 200

_EVENINGS = """
WITH RECURSIVE found(evening) AS (
    SELECT min(evening) FROM entries
    UNION ALL SELECT (SELECT min(evening) FROM entries WHERE evening > found.evening) FROM found WHERE evening NOT NULL
) SELECT evening FROM found WHERE evening NOT NULL
"""


@dataclass(frozen=True)
class Heading:
    number: int
    opened: str
    players: tuple[Player, ...]


class Archive:
    def __init__(self, path: Path, unsaved: Callable[[], list[Entry]] = list) -> None:
        self.path = path
        self._unsaved = unsaved

    def stored(self) -> Stored:
        """Raises ValueError if the current evening holds something that is not an entry, or does not fit."""
        with closing(database.connect(self.path)) as connection:
            evenings = [number for (number,) in connection.execute(_EVENINGS)]
            current, commands = Evening(max(evenings, default=1)), set()
            query = "SELECT n, entry FROM entries WHERE evening = ? ORDER BY n"
            for number, text in connection.execute(query, (current.number,)):
                commands.add(apply_strictly(current, number, text).command)
            query = "SELECT entry FROM entries WHERE evening < ? ORDER BY evening DESC, n DESC LIMIT ?"
            earlier = _readable(connection.execute(query, (current.number, EARLIER_COMMANDS_REMEMBERED)))
            commands |= {entry.command for entry in earlier}
            played = dict(connection.execute("SELECT game, nanoseconds FROM time_played"))
        return Stored(evenings, current, {command for command in commands if command}, played)

    def numbers(self) -> list[int]:
        with self._reading() as connection:
            return [number for (number,) in connection.execute(_EVENINGS)]

    def heading(self, number: int) -> Heading:
        unsaved = self._unsaved_in(number)
        query = "SELECT entry FROM entries WHERE evening = ? AND entry LIKE ? ORDER BY n {} LIMIT 1"
        with self._reading() as connection:
            rows = connection.execute(query.format("ASC"), (number, "%")).fetchall()
            rows += connection.execute(query.format("DESC"), (number, '%"players":%'))
        entries = [*_readable(rows), *unsaved]
        opened = next((entry.opened for entry in entries if entry.opened), "")
        return Heading(number, opened, next((e.players for e in reversed(entries) if e.players), ()))

    def evening(self, number: int) -> Evening:
        unsaved = self._unsaved_in(number)
        evening = Evening(number)
        with self._reading() as connection:
            rows = connection.execute("SELECT entry FROM entries WHERE evening = ? ORDER BY n", (number,))
            for entry in (*_readable(rows), *unsaved):
                if entry.n > evening.revision and evening.can_apply(entry):
                    evening.apply(entry)
        return evening

    def copy_to(self, target: Path) -> None:
        """A consistent copy in one file, with anything that the disk has not yet taken."""
        unsaved = self._unsaved()
        with self._reading() as connection, closing(sqlite3.connect(target)) as copy:
            connection.backup(copy)
            with copy:
                for entry in unsaved:
                    database.insert(copy, entry)
            copy.execute("PRAGMA journal_mode=DELETE")

    def _unsaved_in(self, number: int) -> list[Entry]:
        return [entry for entry in self._unsaved() if entry.evening == number]

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(database.connect(self.path)) as connection:
                yield connection
        except sqlite3.Error as error:
            raise Refusal(f"The disk would not do that just now ({error}). Free some room, and try again.") from None


def apply_strictly(evening: Evening, number: int, text: bytes) -> Entry:
    entry = decode(text)
    if (entry.n, entry.evening) != (number, evening.number) or not evening.can_apply(entry):
        raise ValueError(f"entry {number} does not follow from those before it")
    evening.apply(entry)
    return entry


def _readable(rows: sqlite3.Cursor | list[tuple[bytes]]) -> Iterator[Entry]:
    """One spoilt row in an old evening is no reason to hide the rest of it."""
    for (text,) in rows:
        try:
            yield decode(text)
        except ValueError:
            continue
