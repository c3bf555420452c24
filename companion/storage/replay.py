"""Turns an evening's records back into the evening."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from companion.common.errors import Refusal
from companion.common.roster import Roster
from companion.storage.encoding import decode
from companion.storage.records import ENTRY, Record
from companion.table.entry import Entry
from companion.table.evening import Evening

log = logging.getLogger(__name__)


def entries_in(records: Iterable[Record]) -> Iterator[Entry]:
    for record in records:
        if record.kind == ENTRY:
            try:
                yield decode(record.text)
            except ValueError:
                log.warning("Change %d is kept, but this version cannot read it.", record.n)
                yield Entry(record.n, 0)


def replay(evening: Evening, entry: Entry) -> None:
    """Apply a stored entry, unless it is in already. If it leans on one that was lost, apply what can be."""
    if entry.n <= evening.revision:
        return
    if not evening.can_apply(entry):
        entry = replace(entry, players=_with_stand_ins(evening.roster, entry.named_players).players)
    evening.apply(entry if evening.can_apply(entry) else Entry(entry.n, entry.evening))


def _with_stand_ins(roster: Roster, named: set[int]) -> Roster:
    """A lost name is no reason to lose the game. It comes back with the next roster that is stored."""
    for player_id in sorted(named - {player.id for player in roster}):
        with suppress(Refusal):
            stand_in = roster.add(f"Player {player_id}", None).players[-1]
            roster = Roster((*roster, replace(stand_in, id=player_id)))
    return roster
