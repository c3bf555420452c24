"""Gets what it can out of a damaged journal.

SQLite can read nothing once the first page is gone. Each entry carries its own number and evening, though,
so they can be picked out of the raw bytes and put back in order.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from companion.common.folder import unused_name
from companion.storage import database
from companion.storage.encoding import SIGNATURE, decode
from companion.table.entry import Entry
from companion.table.evening import Evening

PAGE_BYTES = 4096


def salvage(path: Path) -> tuple[Path, int]:
    """Keep the file aside and rebuild it. Returns where it went and how many entries were saved."""
    kept = unused_name(path.parent, "damaged-{}.db")
    found: dict[int, Entry] = {}
    log, kept_log = database.companions(path)[0], database.companions(kept)[0]
    for source, copy in ((path, kept), (log, kept_log)):
        if source.exists():
            _keep(source, copy)
            found |= {entry.n: entry for entry in _scan(source.read_bytes())}
    entries = list(_consistent([found[n] for n in sorted(found)]))
    database.create(path, entries)
    return kept, len(entries)


def _keep(source: Path, copy: Path) -> None:
    try:
        # A second name needs no room, and a full disk is a likely cause of the damage.
        os.link(source, copy)
    except OSError:
        shutil.copyfile(source, copy)


def _scan(raw: bytes) -> Iterator[Entry]:
    decoder = json.JSONDecoder()
    start = raw.find(SIGNATURE)
    while start >= 0:
        # Latin-1 keeps one character a byte, so the decoder's end position is a byte count.
        with suppress(ValueError, RecursionError):
            _, length = decoder.raw_decode(raw[start : start + PAGE_BYTES].decode("latin-1"))
            yield decode(raw[start : start + length])
        start = raw.find(SIGNATURE, start + 1)


def _consistent(entries: list[Entry]) -> Iterator[Entry]:
    evening = Evening(0)
    for entry in entries:
        if entry.evening > evening.number:
            evening = Evening(entry.evening)
        if entry.evening == evening.number and evening.can_apply(entry):
            evening.apply(entry)
            yield entry
