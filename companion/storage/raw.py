"""Looks through the raw bytes of files that SQLite cannot be trusted to read."""

import errno
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from companion.storage import files
from companion.storage.connection import PAGE_BYTES
from companion.storage.source import Damaged


def windows(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each page with the next one after it, and its offset. Whatever starts in the first, and fits a page, is whole."""
    if size := files.size(path):
        with path.open("rb", buffering=0) as file:
            page = b""
            for offset in range(0, size + PAGE_BYTES, PAGE_BYTES):
                try:
                    file.seek(offset)
                    following = file.read(PAGE_BYTES)
                except OSError as error:
                    if error.errno != errno.EIO:
                        raise
                    following = bytes(PAGE_BYTES)
                if offset:
                    yield offset - PAGE_BYTES, page + following
                page = following


class Finds:
    """Where things were found, by evening. Only their places are held, since years of play would not fit in memory."""

    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths
        self._places: dict[int, array[int]] = defaultdict(lambda: array("q"))

    @property
    def evenings(self) -> list[int]:
        return sorted(self._places)

    def add(self, evening: int, key: int, path: Path, offset: int, length: int) -> None:
        self._places[evening].extend((key, self._paths.index(path), offset, length))

    def read(self, evening: int) -> Iterator[tuple[int, bytes]]:
        """In order of key. Of two finds with one key, the later stands."""
        places = self._places.get(evening, array("q"))
        latest = {places[index]: index for index in range(0, len(places), 4)}
        with ExitStack() as stack:
            try:
                opened = {n: stack.enter_context(self._paths[n].open("rb", buffering=0)) for n in set(places[1::4])}
            except FileNotFoundError:
                raise Damaged("had gone") from None
            for key in sorted(latest):
                number, offset, length = places[latest[key] + 1 : latest[key] + 4]
                opened[number].seek(offset)
                yield key, opened[number].read(length)
