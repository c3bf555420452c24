"""Makes long reading give way to play."""

from collections.abc import Iterable, Iterator
from time import monotonic, sleep
from typing import TypeVar

Piece = TypeVar("Piece")

# Long enough for a verdict to reach every phone.
PAUSE_SECONDS = 0.03
# So that reading ends, however busy the table is.
LEAST_TURN_SECONDS = 0.001


class Pacer:
    """Python runs one thread at a time, so beside a busy reader a verdict would wait at each step on its way out."""

    def __init__(self) -> None:
        self._busy_until = 0.0
        self._turn_ends = 0.0

    def table_changed(self) -> None:
        self._busy_until = monotonic() + PAUSE_SECONDS

    def paced(self, work: Iterable[Piece]) -> Iterator[Piece]:
        """The same pieces of work, with a pause after any one if the table has just changed."""
        for piece in work:
            yield piece
            if self._turn_ends < (now := monotonic()) < (until := self._busy_until):
                sleep(until - now)
                self._turn_ends = monotonic() + LEAST_TURN_SECONDS
