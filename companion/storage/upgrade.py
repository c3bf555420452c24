"""Brings in the games of a format 1 journal.

That file is never changed, so a box that goes back to the earlier program finds it as it was. If people play on
there, the next upgrade has two journals that have grown apart, and must lose from neither.
"""

from collections import deque
from dataclasses import replace
from pathlib import Path

from companion.storage import files
from companion.storage.format_1_journal import fingerprint
from companion.storage.opening import open_file
from companion.storage.records import ENTRY, Record
from companion.storage.source import Combined, Contents, Imported, Source, joined_notes


def with_earlier_games(ours: Source | None, folder: Path) -> Source:
    """Returns `ours` itself if there is nothing to bring in."""
    path = folder / files.FORMAT_1_NAME
    if not files.has_traces(path):
        return ours or Combined(Contents())
    if ours and ours.contents().imported.fingerprint == fingerprint(path):
        return ours
    theirs = open_file(path)
    imported = mark_as_imported(theirs, path)
    if not ours or _has_only_what_was_imported(ours, theirs):
        return Combined.of(theirs, replace(theirs.contents(), imported=imported))
    return _joined(ours, theirs, imported)


def mark_as_imported(theirs: Source, path: Path) -> Imported:
    return Imported(_last_entry(theirs, theirs.contents().current).n, fingerprint(path))


def _has_only_what_was_imported(ours: Source, theirs: Source) -> bool:
    contents = ours.contents()
    last = _last_entry(ours, contents.current)
    return not theirs.damage and last.n == contents.imported.n and last in theirs.records(contents.current)


def _joined(ours: Source, theirs: Source, imported: Imported) -> Source:
    """Our evenings, followed by each of theirs that has been played in since it was imported."""
    contents, their_contents = ours.contents(), theirs.contents()
    # The earlier program makes one entry just by starting.
    seen_up_to = max(contents.imported.n, 1)
    played = [evening for evening in their_contents.evenings if _last_entry(theirs, evening).n > seen_up_to]
    numbers = dict(enumerate(played, contents.current + 1))
    if numbers:
        added = f"evening {min(numbers)}" if len(numbers) == 1 else f"evenings {min(numbers)} to {max(numbers)}"
        note = f"An earlier Rat Referee has been used here. What it played is now {added}, and may repeat some games."
    else:
        note = (
            f"{files.FORMAT_1_NAME}, from an earlier Rat Referee, has changed but has no later games. It is not used."
        )
    note_of_theirs = their_contents.note if numbers else None
    listed = replace(contents, lengths=contents.lengths | dict.fromkeys(numbers, 0), imported=imported)
    joined = Combined.of(ours, replace(listed, note=joined_notes(contents.note, note, note_of_theirs)))
    joined.origins |= {number: (theirs, evening) for number, evening in numbers.items()}
    return joined


def _last_entry(source: Source, evening: int) -> Record:
    last = deque((record for record in source.records(evening) if record.kind == ENTRY), maxlen=1)
    return last[0] if last else Record(ENTRY, 0, b"")
