"""A game of Ratslap. These classes are stored in the journal: names and defaults are part of its format."""

from dataclasses import dataclass
from typing import Literal

DECK = 52


@dataclass(frozen=True, slots=True)
class Seat:
    player: int
    away: bool = False
    # Counted only under the coach.
    cards: int = 0
    # What they put under the present pile on leaving, and may take back on returning.
    left_in_pile: int = 0


@dataclass(frozen=True, slots=True)
class Coach:
    turn: int
    challenger: int | None = None
    tries_left: int | None = None
    pile: int = 0
    # The size of the pile that `turn` has just collected, which a slap can still claim.
    just_won: int = 0


@dataclass(frozen=True, slots=True)
class Ratslap:
    kind: Literal["ratslap"]
    seats: tuple[Seat, ...]
    phase: Literal["playing", "over"] = "playing"
    winners: tuple[int, ...] = ()
    coach: Coach | None = None
    void: tuple[int, ...] = ()
    # The latest contest when a pile was last taken by a slap: it has been dealt with.
    answered: int = 0

    @property
    def scene(self) -> object:
        """Changes whenever a tap meant for the old screen would be wrong on the new one."""
        return self.phase

    def seat(self, player: int) -> Seat | None:
        return next((seat for seat in self.seats if seat.player == player), None)
