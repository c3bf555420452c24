"""Everything that can happen to the Table, besides a command from a phone or a script."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from companion.common.commands import Command
from companion.common.roster import TimedBy
from companion.judging.call import Call
from companion.judging.contest import Contest


class Notice(NamedTuple):
    headline: str
    detail: str


@dataclass(frozen=True)
class Status:
    """How the box is. As an event, it also tells the Table that time has passed."""

    timed_by: TimedBy = "keys"
    timing_note: str = ""
    notices: tuple[Notice, ...] = ()
    has_speaker: bool = False
    link: str = ""
    button_test: dict[str, Any] | None = None
    is_stopping: bool = False


@dataclass(frozen=True)
class Judged:
    """A contest has begun or changed."""

    timed_by: TimedBy
    serial: int
    contest: Contest
    call: Call
    owners: dict[int, int]
    # For how long it keeps other clocks out.
    lasts: int


@dataclass(frozen=True)
class Joined:
    """A free button or key has been pressed, for this player or, with None, for a new one."""

    timed_by: TimedBy
    button: int
    player: int | None


@dataclass(frozen=True)
class Pressed:
    """Buttons have given a command: a player's, or with None the table's."""

    command: Command
    buttons: tuple[int, ...]
    player: int | None
    at: int
    screen_token: str


@dataclass(frozen=True)
class PhoneConnected:
    """Somebody is watching, so a game restored at boot is wanted."""


Event = Command | Judged | Joined | Pressed | PhoneConnected | Status
