"""Keys and touch pads, timed by one browser's own clock and judged like any button."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from companion.common.commands import Button
from companion.common.errors import Refusal
from companion.common.units import MS
from companion.judging.edges import Edge, Press
from companion.judging.judge import Verdict
from companion.judging.live import LiveJudge
from companion.judging.thresholds import Thresholds, ns

DEVICES_REMEMBERED = 100

DeviceTime = Annotated[float, Field(ge=0, le=10**11)]


class KeyPress(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    button: Button
    at_ms: DeviceTime


class KeyPresses(BaseModel):
    """Every press that a device saw since its last batch, up to `until_ms` on its own clock."""

    model_config = ConfigDict(extra="forbid", strict=True)

    device: Annotated[str, Field(min_length=1, max_length=64)]
    presses: Annotated[list[KeyPress], Field(max_length=100)]
    until_ms: DeviceTime


class Keys:
    """One device has the floor at a time: two clocks cannot share a contest."""

    def __init__(self, timing: Thresholds) -> None:
        self._timing = timing.for_keys()
        self.judge = LiveJudge(self._timing, lag=0)
        self._device: str | None = None
        # Each device's times are shifted to well after the last one's, so that one trace holds them all.
        self._shift = 0
        self._judged_until = 0
        self._heard_until: dict[str, int] = {}

    def hear(self, batch: KeyPresses, *, floor_is_free: bool) -> list[Press | Verdict]:
        until = round(batch.until_ms * MS)
        # A batch that is sent again after a lost answer holds nothing new.
        if until <= self._heard_until.get(batch.device, -1):
            return []
        if batch.device != self._device:
            if not batch.presses:
                return []
            if not floor_is_free:
                raise Refusal("Another device timed that slap. Everyone must slap on the same one.")
            earliest = round(min(press.at_ms for press in batch.presses) * MS)
            self._device, self._shift = batch.device, self._judged_until + 2 * ns(self._timing.contest_ms) - earliest
        self._heard_until.pop(batch.device, None)
        self._heard_until[batch.device] = until
        if len(self._heard_until) > DEVICES_REMEMBERED:
            del self._heard_until[next(iter(self._heard_until))]
        # A key does not bounce: it is closed just long enough to count.
        closed_for = 2 * ns(self._timing.press_ms)
        times = [(round(press.at_ms * MS) + self._shift, press.button) for press in batch.presses]
        edges = [edge for at, n in times for edge in (Edge(at, n, True), Edge(at + closed_for, n, False))]
        self._judged_until = max(self._judged_until, until + self._shift, *(edge.at for edge in edges))
        return self.judge.hear(edges, until + self._shift)

    def is_waiting_for(self, device: str) -> bool:
        """Only the device can say that its clock has moved on with no other press."""
        return device == self._device and self.judge.deadline is not None
