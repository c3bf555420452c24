"""A source is anything that evenings can be read from: a sound journal, a damaged one, or one in an earlier format."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Protocol

from companion.storage.records import CONTENTS, Record


class Damaged(Exception):
    """A file is not as it was written. The message finishes the sentence 'The file ...'."""


class Imported(NamedTuple):
    """How far the format 1 journal beside this one had got when it was last looked at."""

    n: int = 0
    fingerprint: str = ""


@dataclass(frozen=True)
class Contents:
    """A journal's list of its own evenings, by which a missing record or a deleted evening is known."""

    # How many records each evening has, oldest first. The last may have grown since.
    lengths: dict[int, int] = field(default_factory=lambda: {1: 0})
    # Evenings that damage has taken something from.
    incomplete: frozenset[int] = frozenset()
    imported: Imported = field(default_factory=Imported)
    # What a repair found. It is stored until play goes on, so that a restart cannot hide it.
    note: str | None = None

    @property
    def evenings(self) -> list[int]:
        return list(self.lengths)

    @property
    def current(self) -> int:
        return next(reversed(self.lengths))

    def as_record(self) -> Record:
        stored = {
            "lengths": self.lengths,
            "incomplete": sorted(self.incomplete),
            "imported": self.imported,
            "note": self.note,
        }
        return Record(CONTENTS, 0, json.dumps(stored, separators=(",", ":")).encode())

    # Every read of an evening starts with the same contents.
    @classmethod
    @lru_cache(maxsize=1)
    def from_record(cls, record: Record) -> "Contents":
        stored = json.loads(record.text)
        lengths = {int(evening): length for evening, length in stored["lengths"].items()}
        imported = Imported(*stored["imported"])
        return cls(lengths, frozenset(stored["incomplete"]), imported, stored["note"])


class Source(Protocol):
    """Either method raises Damaged on finding damage that the source did not know of."""

    # What is known to be wrong with it, to finish the sentence 'The file ...'.
    damage: str | None

    def contents(self) -> Contents: ...

    def records(self, evening: int) -> Iterator[Record]: ...


@dataclass
class Combined:
    """Evenings from other sources, under new contents."""

    listed: Contents
    # For each evening, its source and its number there.
    origins: dict[int, tuple[Source, int]] = field(default_factory=dict)
    damage: str | None = None

    @classmethod
    def of(cls, source: Source, listed: Contents) -> "Combined":
        return cls(listed, {evening: (source, evening) for evening in source.contents().evenings}, source.damage)

    def contents(self) -> Contents:
        return self.listed

    def records(self, evening: int) -> Iterator[Record]:
        if evening in self.origins:
            source, number = self.origins[evening]
            yield from source.records(number)


def count_records(source: Source) -> int:
    """Reads, and so verifies, every record."""
    return sum(1 for evening in source.contents().evenings for _ in source.records(evening))


def joined_notes(*notes: str | None) -> str | None:
    return " ".join(dict.fromkeys(note for note in notes if note)) or None
