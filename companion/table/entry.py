"""One row of the journal: what changed. It holds outcomes, so a later fix to a rule cannot rewrite them."""

from dataclasses import dataclass
from typing import Literal

from companion.common.options import Options
from companion.common.roster import Player
from companion.games import Game
from companion.games.spec import RecordedContest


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
