"""Records, and the sealed lines that hold them.

SQLite keeps no checksums, and can read nothing once its first page is gone. So each line has a checksum of its own,
and says where it belongs, which lets it be picked out of a file's raw bytes.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

ENTRY, TIME_PLAYED, CONTENTS = b"entry", b"time", b"contents"
# JSON never holds a raw control character, so nothing that a player types can pass for a line.
LINE = re.compile(rb"\x1e[^\x1e\n]+\n")
# SQLite scatters a row that is longer than a page, so a long record is cut into parts that each fit one.
PART_BYTES = 3900

_PLACE = 10**3
_EVENING = 10**12


class Record(NamedTuple):
    kind: bytes
    # An entry's own number, or the game whose time this is.
    n: int
    text: bytes


class Part(NamedTuple):
    """What one line holds: a record, or a part of a long one."""

    journal: bytes
    id: int
    parts: int
    record: Record

    @property
    def evening(self) -> int:
        return self.id // _EVENING

    @property
    def place(self) -> int:
        return self.id % _EVENING // _PLACE


def ids_of(evening: int) -> tuple[int, int]:
    """The lowest and highest id that a line of this evening can have."""
    return evening * _EVENING, (evening + 1) * _EVENING - 1


def seal(journal: bytes, evening: int, place: int, record: Record) -> Iterator[tuple[int, bytes]]:
    """The lines that hold a record, each with its id."""
    starts = range(0, len(record.text), PART_BYTES)
    for line_id, start in enumerate(starts, evening * _EVENING + place * _PLACE):
        text = record.text[start : start + PART_BYTES]
        body = b"%s %d %d %s %d %s\n" % (journal, line_id, len(starts), record.kind, record.n, text)
        yield line_id, _checksum(body) + body


def unseal(line: bytes) -> Part | None:
    """None unless the line is exactly as it was written."""
    if not line.startswith(_checksum(line[10:])):
        return None
    _, journal, line_id, parts, kind, n, text = line[:-1].split(b" ", 6)
    return Part(journal, int(line_id), int(parts), Record(kind, int(n), text))


def whole_records(parts: Iterable[Part]) -> Iterator[tuple[int, Record]]:
    """Each record that has all of its parts, with its place in the evening. The parts must be in order."""
    place = -1
    texts: list[bytes] = []
    for part in parts:
        if part.parts == 1:
            yield part.place, part.record
            continue
        if part.place != place:
            place, texts = part.place, []
        texts.append(part.record.text)
        if len(texts) == part.parts:
            yield place, Record(part.record.kind, part.record.n, b"".join(texts))


def _checksum(body: bytes) -> bytes:
    return b"\x1e%08x " % zlib.crc32(body)
