"""The part of its state that every slap game has. These classes are stored in the journal."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from companion.judging.call import Call, first_of
from companion.judging.contest import Wave


@dataclass(frozen=True, slots=True)
class Seat:
    player: int
    away: bool = False


@dataclass(frozen=True, slots=True)
class MovedOn:
    """A later wave that the table has made a contest of its own, with this id."""

    id: int
    contest: int
    # Counted from 0, in the contest as it was recorded.
    wave: int


@dataclass(frozen=True, slots=True, kw_only=True)
class SlapGame:
    kind: str
    seats: tuple[Seat, ...]
    phase: Literal["playing", "over"] = "playing"
    winners: tuple[int, ...] = ()
    # Contests are kept beside the steps, so what the table has ruled about them is kept here, where undo reaches it.
    void: tuple[int, ...] = ()
    moved_on: tuple[MovedOn, ...] = ()

    @property
    def scene(self) -> object:
        return self.phase

    @property
    def can_reopen(self) -> bool:
        """Whether a slap still counts once the game is over."""
        return False

    def awaits_ruling(self, contest_id: int) -> bool:
        """Whether No match still makes sense for that contest."""
        return self.phase != "over"

    def call(self, wave: Wave, buttons: Iterable[int], is_over: bool) -> Call | None:
        """Whom the lamp names, out of the buttons in play. None is "not until more of the wave is known"."""
        return first_of(wave)
