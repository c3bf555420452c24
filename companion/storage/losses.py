"""Says what damage has cost, in the table's own terms."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.storage.replay import entries_in
from companion.storage.source import Source

MOST_NAMED = 6


class Loss(NamedTuple):
    evening: int
    # How many changes in a row are missing, and the entry before them. None means the whole evening.
    changes: int | None = None
    after_n: int = 0


def report(source: Source, losses: Sequence[Loss], *, end_is_known: bool) -> str:
    sentences = [f"The file of saved games {source.damage}."]
    if losses:
        named = [_in_words(loss, source) for loss in losses[:MOST_NAMED]]
        if others := {loss.evening for loss in losses[MOST_NAMED:]}:
            span = f"evening {min(others)}" if len(others) == 1 else f"evenings {min(others)} to {max(others)}"
            named.append(f"and more in {span}")
        sentences.append(f"Lost: {'; '.join(named)}. Check those scores.")
    if not end_is_known:
        sentences.append("The latest changes may be missing.")
    elif not losses:
        sentences.append("Nothing was lost.")
    return " ".join(sentences)


def _in_words(loss: Loss, source: Source) -> str:
    if loss.changes is None:
        return f"all of evening {loss.evening}"
    games = {entry.step.game for entry in entries_in(source.records(loss.evening)) if entry.step}
    begun = sum(game <= loss.after_n + loss.changes for game in games)
    where = f"around game {begun}" if begun else "at the start"
    return f"{loss.changes:,} change{'s' * (loss.changes > 1)} {where} of evening {loss.evening}"
