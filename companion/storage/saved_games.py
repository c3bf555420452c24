"""The games in a data folder, read in whatever way the state of its files allows."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from companion.storage import files
from companion.storage.opening import open_damaged, open_file
from companion.storage.records import Part
from companion.storage.source import Damaged, Source
from companion.storage.upgrade import with_earlier_games

Reading = TypeVar("Reading")


class SavedGames:
    """Changes nothing, so it is safe beside a running referee."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        path = files.journal_in(folder)
        try:
            self.source = self._checked(open_file(path) if files.has_traces(path) else None)
        except Damaged as damage:
            self.source = self._salvaged(str(damage))

    def read(self, reading: Callable[[Source], Reading]) -> Reading:
        """Run `reading`. If it meets damage, run it again on what can be salvaged."""
        source = self.source
        try:
            return reading(source)
        except Damaged as damage:
            self._distrust(source, str(damage))
        return reading(self.source)

    def _distrust(self, source: Source, damage: str) -> None:
        self.source = self._salvaged(damage)

    def _salvaged(self, damage: str, last: Part | None = None) -> Source:
        path = files.journal_in(self.folder)
        return self._checked(open_damaged(path, damage, last) if last or files.has_traces(path) else None)

    def _checked(self, ours: Source | None) -> Source:
        if ours:
            ours.contents()
        return with_earlier_games(ours, self.folder)
