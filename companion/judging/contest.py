"""One slap at the pile: who was in it, and how far behind."""

from dataclasses import dataclass
from typing import Any, Literal

from companion.common.units import to_ms

Doubt = Literal["overflow", "bouncing", "too_close"]


@dataclass(frozen=True, slots=True)
class Slap:
    button: int
    behind_ns: int = 0
    late: bool = False
    player: int | None = None


@dataclass(frozen=True, slots=True)
class Contest:
    slaps: tuple[Slap, ...]
    dead_heat: tuple[int, ...] = ()
    # A real match can follow a false slap inside one contest, so the late group has a first of its own.
    late_dead_heat: tuple[int, ...] = ()
    photo_finish: bool = False
    untrusted: Doubt | None = None

    @property
    def winner(self) -> Slap | None:
        """The slap that counts as a first: nobody's in a dead heat, or when the timing is in doubt."""
        return None if self.dead_heat or self.untrusted else self.slaps[0]

    @property
    def on_time(self) -> tuple[Slap, ...]:
        return tuple(slap for slap in self.slaps if not slap.late)

    @property
    def late(self) -> tuple[Slap, ...]:
        return tuple(slap for slap in self.slaps if slap.late)

    @property
    def margin_ns(self) -> int | None:
        on_time = self.on_time
        return on_time[1].behind_ns if len(on_time) > 1 else None

    def as_json(self, *, with_players: bool = False) -> dict[str, Any]:
        presses = [
            {"button": slap.button, "behind_ms": to_ms(slap.behind_ns), "late": slap.late}
            | ({"player": slap.player} if with_players else {})
            for slap in self.slaps
        ]
        first = None if self.dead_heat else self.slaps[0].button
        doubt = {"untrusted": self.untrusted} if self.untrusted else {}
        return {"first": first, "dead_heat": list(self.dead_heat), "presses": presses} | doubt
