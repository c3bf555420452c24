"""A snapshot of the table, safe to read from any thread and to render outside any lock."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, Literal

from companion.common.cues import Cue, Moment
from companion.common.options import Options
from companion.common.roster import Roster
from companion.common.units import to_ms
from companion.games import RULES, Game
from companion.games.spec import RecordedContest, Rules
from companion.table.countdown import Deadline


@dataclass(frozen=True)
class Notice:
    headline: str
    detail: str


@dataclass(frozen=True)
class Status:
    """The box around the table."""

    timing: Literal["buttons", "keys"] = "keys"
    timing_note: str = ""
    notices: tuple[Notice, ...] = ()
    has_speaker: bool = False
    link: str = ""
    button_test: dict[str, Any] | None = None


@dataclass(frozen=True)
class Snapshot:
    # Rises with every change to a view. The revision rises only with those that are stored.
    version: int
    revision: int
    screen: str
    evening: int
    step: int | None
    undo: str | None
    redo: str | None
    roster: Roster
    options: Options
    wins: Counter[int]
    game: Game | None
    game_id: int | None
    game_json: dict[str, Any] | None
    # The latest few, newest first.
    contests: tuple[RecordedContest, ...]
    cue: Cue | None
    moment: Moment | None
    deadline: Deadline | None
    time_is_up: bool
    status: Status

    @property
    def game_in_progress(self) -> Rules[Any] | None:
        return RULES[self.game.kind] if self.game and self.game.phase != "over" else None

    def as_json(self, *, saved: bool, now: int) -> dict[str, Any]:
        return {
            "revision": self.revision,
            "screen": self.screen,
            "step": self.step,
            "undo": self.undo,
            "redo": self.redo,
            "saved": saved,
            "evening": self.evening,
            "players": [asdict(player) | {"wins": self.wins[player.id]} for player in self.roster],
            "game": self.game_json,
            "options": self.options.model_dump(),
            "now_ms": to_ms(now),
            "cue": self.cue.as_json() if self.cue and now < self.cue.end else None,
            "countdown": self.deadline and self.deadline.as_json(now),
            "timing": self.status.timing,
            "notices": [notice.detail for notice in self.status.notices],
            "button_test": self.status.button_test,
        }
