"""Turns one button's edges into presses, each timed by its first contact.

The usual debouncers stamp the last bounce, so the bouncier switch loses. This one only uses the bounce to
decide whether there was a press.
"""

from collections import deque
from enum import Enum, auto

from companion.common.units import MS, SECOND
from companion.judging.edges import Edge, Mark, Press
from companion.judging.thresholds import Thresholds, ns

# No switch bounces for this many times the longest wait for a verdict: the lead is faulty.
HOPELESS_BOUNCE = 4
CHATTER_NAMED_AFTER = 500 * MS
CHATTER_NAMED_FOR = 5 * SECOND
# No hand presses this often in a second.
INHUMAN_PRESSES = 16


class _State(Enum):
    AT_REST = auto()
    SETTLING = auto()
    DOWN = auto()


class Debouncer:
    def __init__(self, button: int, timing: Thresholds) -> None:
        self.button = button
        self.closed = False
        self.noise_count = 0
        self.last_edge_at: int | None = None
        self._press_after = ns(timing.press_ms)
        self._noise_after = ns(timing.noise_ms)
        self._release_after = ns(timing.release_ms)
        self._give_up_after = HOPELESS_BOUNCE * ns(timing.announce_ms)
        self._held_after = ns(timing.held_ms)
        self._state = _State.AT_REST
        self._first_at = 0
        self._blurred = False
        self._restless_since = 0
        self._chattered_at: int | None = None
        self._recent_presses: deque[int] = deque(maxlen=INHUMAN_PRESSES)

    @property
    def settling_since(self) -> int | None:
        """The time of a first contact that is not yet known to be a press or noise."""
        return self._first_at if self._state is _State.SETTLING else None

    @property
    def down_since(self) -> int | None:
        return self._first_at if self._state is _State.DOWN and self.closed else None

    @property
    def deadline(self) -> int | None:
        """When silence on the line will settle something."""
        if self.last_edge_at is None or self._state is _State.AT_REST:
            return None
        if self._state is _State.SETTLING:
            return self.last_edge_at + (self._press_after if self.closed else self._noise_after)
        return None if self.closed else self.last_edge_at + self._release_after

    def fault(self, now: int) -> str | None:
        if self._chattered_at is not None and now - self._chattered_at < CHATTER_NAMED_FOR:
            return "chattering"
        if self.down_since is not None and now - self.down_since >= self._held_after:
            return "held"
        return None

    def feed(self, edge: Edge) -> None:
        """Take the next edge. Any deadline up to its time must have been passed to `expire` first."""
        if self.last_edge_at is None or edge.at - self.last_edge_at >= self._release_after:
            self._restless_since = edge.at
        elif edge.at - self._restless_since >= CHATTER_NAMED_AFTER:
            self._chattered_at = edge.at

        if edge.marks and Mark.LEVEL in edge.marks:
            self._state, self._first_at = _State.DOWN, edge.at
        elif self._state is _State.AT_REST:
            # The kernel labels an edge by reading the level later, so even an "open" is a first contact.
            self._state, self._first_at = _State.SETTLING, edge.at
            self._blurred = Mark.SKIPPED in edge.marks
        elif self._state is _State.SETTLING and edge.at - self._first_at > self._give_up_after:
            self._state, self._chattered_at = _State.DOWN, edge.at
        self.closed, self.last_edge_at = edge.closed, edge.at

    def expire(self) -> Press | None:
        """The line has been silent until its deadline."""
        was_settling = self._state is _State.SETTLING
        if was_settling and self.closed and self.last_edge_at is not None:
            self._state = _State.DOWN
            self._recent_presses.append(self._first_at)
            if len(self._recent_presses) == INHUMAN_PRESSES and self._first_at - self._recent_presses[0] < SECOND:
                self._chattered_at = self._first_at
                return None
            return Press(self._first_at, self.button, self.last_edge_at - self._first_at, self._blurred)
        self._state = _State.AT_REST
        self.noise_count += was_settling
        return None
