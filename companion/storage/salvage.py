"""Reads a damaged format 2 journal, by picking every whole line out of the raw bytes of its files."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from companion.storage import files
from companion.storage.connection import PAGE_BYTES
from companion.storage.database import CONTENTS_EVENING
from companion.storage.losses import Loss, report
from companion.storage.raw import Finds, windows
from companion.storage.records import ENTRY, LINE, Part, Record, unseal, whole_records
from companion.storage.source import Contents, Damaged, joined_notes


class Salvage:
    """A source that changes nothing, so it works on a full or read-only disk. Its note says what was lost."""

    def __init__(self, path: Path, damage: str, last: Part | None = None) -> None:
        """Given the `last` line written, it takes that journal's lines. Otherwise, those of the main file's owner."""
        self.damage: str | None = damage
        holders = files.holders(path)
        finds: dict[bytes, Finds] = defaultdict(lambda: Finds(holders))
        counts: dict[Path, Counter[bytes]] = defaultdict(Counter)
        for holder in holders:
            for offset, length, part in _scan(holder):
                finds[part.journal].add(part.evening, part.id, holder, offset, length)
                counts[holder][part.journal] += 1
        self.has_lines = bool(finds)
        self._journal = last.journal if last else max(finds, key=counts[path].__getitem__, default=b"")
        self._finds = finds[self._journal]
        self._contents, losses = self._take_stock(last)
        note = report(self, losses, end_is_known=bool(last) or self._journal in counts[files.tonight_of(path)])
        self._contents = replace(self._contents, note=joined_notes(self._contents.note, note))

    def contents(self) -> Contents:
        return self._contents

    def records(self, evening: int) -> Iterator[Record]:
        if evening in self._contents.evenings:
            yield from (record for _, record in whole_records(self._parts(evening)))

    def _parts(self, evening: int) -> Iterator[Part]:
        for line_id, line in self._finds.read(evening):
            if not (part := unseal(line)) or (part.journal, part.id) != (self._journal, line_id):
                raise Damaged("changed while it was being read")
            yield part

    def _take_stock(self, last: Part | None) -> tuple[Contents, list[Loss]]:
        versions = [record for _, record in whole_records(self._parts(CONTENTS_EVENING))]
        listed = Contents.from_record(versions[-1]) if versions else Contents()
        # An earlier evening that is not listed was deleted, whatever is left of it.
        lengths = listed.lengths | {found: 0 for found in self._finds.evenings if found > listed.current}
        if last and last.evening >= listed.current:
            lengths = dict(sorted((lengths | {last.evening: last.place + 1}).items()))
        losses = [loss for evening, length in lengths.items() for loss in self._losses(evening, length)]
        gone = {loss.evening for loss in losses if loss.changes is None} - {max(lengths)}
        kept = {evening: length for evening, length in lengths.items() if evening not in gone}
        return replace(listed, lengths=kept, incomplete=listed.incomplete | {loss.evening for loss in losses}), losses

    def _losses(self, evening: int, length: int) -> Iterator[Loss]:
        expected = last_n = 0
        for place, record in whole_records(self._parts(evening)):
            if place > expected:
                yield Loss(evening, place - expected, last_n)
            expected, last_n = place + 1, record.n if record.kind == ENTRY else last_n
        if length > expected:
            yield Loss(evening, length - expected, last_n) if expected else Loss(evening)


def _scan(path: Path) -> Iterator[tuple[int, int, Part]]:
    """Each whole line's offset, length and content."""
    for offset, window in windows(path):
        for found in takewhile(lambda found: found.start() < PAGE_BYTES, LINE.finditer(window)):
            if part := unseal(found[0]):
                yield offset + found.start(), len(found[0]), part
