"""One row of the journal: what changed. It holds outcomes, so a later fix to a rule cannot rewrite them."""

from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from companion.games import Game
from companion.games.kit import RecordedContest
from companion.options import Options
from companion.players import Player

# Every encoded entry starts with this, and no text inside one can, which lets `salvage` find them.
SIGNATURE = b'{"n":'


@dataclass(frozen=True, slots=True)
class NewStep:
    label: str
    parent: int | None
    # A game is known by the step that started it.
    game: int


@dataclass(frozen=True, slots=True)
class Move:
    way: Literal["undo", "redo"]
    to: int | None


@dataclass(frozen=True, slots=True)
class Entry:
    n: int
    evening: int
    # A digest of the command's id.
    command: str | None = None
    # The box's date when the evening began: a label, never used for ordering.
    opened: str | None = None
    deleted_evening: int | None = None
    players: tuple[Player, ...] | None = None
    options: Options | None = None
    step: NewStep | None = None
    move: Move | None = None
    # The game as it stands after this entry.
    game: Game | None = None
    screen: str | None = None
    contest: RecordedContest | None = None


_ADAPTER = TypeAdapter(Entry)


def encode(entry: Entry) -> str:
    return _ADAPTER.dump_json(entry, exclude_defaults=True).decode()


def decode(text: str | bytes) -> Entry:
    """Raises ValueError if it is not an entry."""
    return _ADAPTER.validate_json(text)
