"""Opens the journal for play, repairing it first if it must."""

import sqlite3
from pathlib import Path

from companion.folder import unusable
from companion.journal import database
from companion.journal.archive import Archive, Stored
from companion.journal.entry import Entry
from companion.journal.salvage import salvage
from companion.journal.writer import Writer
from companion.units import Clock


class Journal:
    """The caller must have claimed the folder."""

    def __init__(self, folder: Path, clock: Clock) -> None:
        path = folder / database.FILE_NAME
        self.repair_note: str | None = None
        try:
            self._stored = self._open(path)
        except (OSError, sqlite3.Error) as error:
            raise unusable(folder, error) from None
        self.writer = Writer(path, self._stored.entries[-1].n if self._stored.entries else 0, clock)
        self.archive = Archive(path, self.writer.unsaved)

    def take_stored(self) -> Stored:
        """Handed over once, so that the entries are not held in memory twice."""
        stored, self._stored = self._stored, Stored([], [], set(), {})
        return stored

    def append(self, entry: Entry) -> None:
        self.writer.append(entry)

    def save_time_played(self, game: int, nanoseconds: int) -> None:
        self.writer.save_time_played(game, nanoseconds)

    def close(self) -> None:
        self.writer.close()

    def _open(self, path: Path) -> Stored:
        if not path.exists():
            database.create(path)
        try:
            database.check(path)
            return Archive(path).stored()
        except (database.Damaged, ValueError) as damage:
            fault = str(damage) if isinstance(damage, database.Damaged) else "is damaged"
        kept, count = salvage(path)
        saved = f"{count:,} changes were recovered, so check the score" if count else "Nothing could be recovered"
        self.repair_note = f"The file of saved games {fault}, and has been kept as {kept.name}. {saved}."
        return Archive(path).stored()
