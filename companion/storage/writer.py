"""The one thread that writes. An SD card can stall for seconds, so nothing else ever waits on it for long."""

import logging
import sqlite3
import threading
from contextlib import suppress
from pathlib import Path

from companion.common.units import SECOND, Clock
from companion.storage import database
from companion.table.entry import Entry

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.5
STALLED_AFTER = SECOND


class Writer:
    def __init__(self, path: Path, saved_up_to: int, clock: Clock) -> None:
        self.saved_up_to = saved_up_to
        self._path = path
        self._clock = clock
        self._changed = threading.Condition()
        self._entries: list[Entry] = []
        self._times: dict[int, int] = {}
        self._failure: str | None = None
        self._writing_since: int | None = None
        self._closing = threading.Event()
        self._connection: sqlite3.Connection | None = None
        self._thread = threading.Thread(target=self._run, name="journal", daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str | None:
        since = self._writing_since
        is_stalled = since is not None and self._clock() - since > STALLED_AFTER
        return self._failure or ("the disk is not answering" if is_stalled else None)

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def append(self, entry: Entry) -> None:
        with self._changed:
            self._entries.append(entry)
            self._changed.notify_all()

    def save_time_played(self, game: int, nanoseconds: int) -> None:
        with self._changed:
            self._times[game] = nanoseconds
            self._changed.notify_all()

    def unsaved(self) -> list[Entry]:
        with self._changed:
            return list(self._entries)

    def wait_until_saved(self, revision: int, seconds: float) -> bool:
        """Gives up at once on a disk that is already known to be in trouble."""
        with self._changed:
            self._changed.wait_for(lambda: self.saved_up_to >= revision or bool(self.problem), seconds)
            return self.saved_up_to >= revision

    def close(self, seconds: float = 10) -> None:
        with self._changed:
            self._closing.set()
            self._changed.notify_all()
        self._thread.join(seconds)
        if unsaved := self.unsaved():
            log.error("The last %d changes could not be saved: %s.", len(unsaved), self.problem)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._entries or self._times or self._closing.is_set())
                entries, times, is_last = list(self._entries), dict(self._times), self._closing.is_set()
            if entries or times:
                self._attempt(entries, times)
            if is_last:
                self._disconnect()
                return
            if self._failure:
                self._closing.wait(RETRY_SECONDS)

    def _attempt(self, entries: list[Entry], times: dict[int, int]) -> None:
        self._writing_since, failure = self._clock(), None
        try:
            self._commit(entries, times)
        except sqlite3.Error as error:
            failure = str(error)
            if not self._failure:
                log.warning("Not saving (%s). Play goes on, and all is written when the disk returns.", error)
            self._disconnect()
        with self._changed:
            self._writing_since, self._failure = None, failure
            if not failure:
                del self._entries[: len(entries)]
                self._times = {game: time for game, time in self._times.items() if times.get(game) != time}
                self.saved_up_to = entries[-1].n if entries else self.saved_up_to
            self._changed.notify_all()

    def _commit(self, entries: list[Entry], times: dict[int, int]) -> None:
        self._connection = self._connection or database.connect(self._path, writable=True)
        with self._connection as connection:
            for entry in entries:
                database.insert(connection, entry)
            connection.executemany("INSERT OR REPLACE INTO time_played VALUES (?, ?)", times.items())

    def _disconnect(self) -> None:
        if self._connection:
            # Closing tidies the log, which can fail for the reason that the write did.
            with suppress(sqlite3.Error):
                self._connection.close()
        self._connection = None
