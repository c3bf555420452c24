"""Opens the journal for play, repairing it first if it must."""

import sqlite3
from pathlib import Path

from companion.common.folder import unusable
from companion.common.units import Clock
from companion.storage import database
from companion.storage.archive import Archive
from companion.storage.salvage import salvage
from companion.storage.writer import Writer
from companion.table.entry import Entry
from companion.table.storage import Stored


class Journal:
    """The caller must have claimed the folder."""

    def __init__(self, folder: Path, clock: Clock) -> None:
        path = folder / database.FILE_NAME
        self.repair_note: str | None = None
        try:
            self.stored = self._open(path)
        except (OSError, sqlite3.Error) as error:
            raise unusable(folder, error) from None
        self.writer = Writer(path, self.stored.current.revision, clock)
        self.archive = Archive(path, self.writer.unsaved)

    def append(self, entry: Entry) -> None:
        self.writer.append(entry)

    def save_time_played(self, game: int, nanoseconds: int) -> None:
        self.writer.save_time_played(game, nanoseconds)

    def close(self) -> None:
        self.writer.close()

    def _open(self, path: Path) -> Stored:
        if not path.exists() and not database.companions(path)[0].exists():
            database.create(path)
        try:
            if not path.exists():
                raise database.Damaged("had gone, leaving its log")
            database.check(path)
            return Archive(path).stored()
        except (database.Damaged, ValueError) as damage:
            fault = str(damage) if isinstance(damage, database.Damaged) else "is damaged"
        kept, count = salvage(path)
        saved = f"{count:,} changes were recovered, so check the score" if count else "Nothing could be recovered"
        self.repair_note = f"The file of saved games {fault}. What was left is kept as {kept.name}. {saved}."
        return Archive(path).stored()
