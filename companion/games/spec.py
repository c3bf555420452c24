"""What a game is given, and what it must supply."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Protocol, TypeVar

from companion.common.commands import Command
from companion.common.cues import ChantName, Moment
from companion.common.options import Options
from companion.common.roster import Roster
from companion.judging.contest import Contest

GameT = TypeVar("GameT")


@dataclass(frozen=True, slots=True)
class RecordedContest:
    id: int
    game: int
    timed_by: Literal["buttons", "keys"]
    contest: Contest

    def as_json(self, *, is_void: bool) -> dict[str, Any]:
        about = {"id": self.id, "void": is_void, "timed_by": self.timed_by}
        return about | self.contest.as_json(with_players=True)


@dataclass(frozen=True)
class Context:
    """Everything outside a game that its rules may know."""

    roster: Roster
    options: Options
    # This game's contests, oldest first, and how many each player was first in, void ones included.
    contests: Sequence[RecordedContest] = ()
    firsts: Mapping[int, int] = field(default_factory=dict)
    time_is_up: bool = False

    @property
    def latest_contests(self) -> tuple[RecordedContest, ...]:
        """The standing verdict and the two before it, newest first."""
        return tuple(reversed(self.contests[-3:]))

    def name(self, player_id: int) -> str:
        return self.roster[player_id].name


@dataclass(frozen=True)
class Outcome(Generic[GameT]):
    game: GameT
    label: str
    chant: ChantName | None = None
    moment: Moment | None = None
    # A contest that the table has dealt with, so that the next press opens a new one.
    closes: int | None = None


@dataclass
class Tally:
    """What one game adds to the evening's scoreboard."""

    counts: dict[int, Counter[str]]
    void_contests: frozenset[int] = frozenset()


@dataclass(frozen=True)
class ButtonMeanings(Generic[GameT]):
    """For a game in which the arcade buttons are commands rather than slaps."""

    press: Callable[[GameT, int], Command | None]
    hold: Callable[[GameT, int, int], Command | None]


@dataclass(frozen=True)
class Rules(Generic[GameT]):
    title: str
    commands: tuple[type[Command], ...]
    # (context, coach, dealer)
    start: Callable[[Context, bool, int | None], GameT]
    play: Callable[[GameT, Any, Context], Outcome[GameT]]
    # Brings the seats into line with the roster. A second call must change nothing.
    reseat: Callable[[GameT, Roster], GameT]
    describe: Callable[[GameT, Context], dict[str, Any]]
    tally: Callable[[GameT, Context], Tally]
    # Whether contests are recorded during it, and whether the table's time limit applies.
    has_slaps: bool = False
    has_time_limit: bool = False
    buttons: ButtonMeanings[GameT] | None = None


class _Seat(Protocol):
    @property
    def player(self) -> int: ...


SeatT = TypeVar("SeatT", bound=_Seat)


def in_seat_order(seats: Iterable[SeatT], roster: Roster) -> tuple[SeatT, ...]:
    by_player = {seat.player: seat for seat in seats}
    return tuple(by_player[player.id] for player in roster if player.id in by_player)


def victory(winners: tuple[int, ...], context: Context) -> Moment:
    if not winners:
        return Moment("Nobody wins.")
    verb = "wins" if len(winners) == 1 else "share the win"
    return Moment(f"{context.roster.names(winners)} {verb}!", "win", winners[0])
