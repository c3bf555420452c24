"""The loop that reads the arcade buttons, and recovers when their chip goes away."""

import logging
import threading
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from companion.common.units import MS, SECOND, Clock
from companion.judging.edges import Edge, Mark, Press
from companion.judging.judge import Verdict
from companion.judging.live import LiveJudge
from companion.ports import Buttons

log = logging.getLogger(__name__)

IDLE_WAKE = 500 * MS
HOLD_WAKE = 25 * MS
HOLD_WATCHED_FOR = 10 * SECOND
OVERFLOW_SHOWN_FOR = 10 * SECOND
RECONNECT_SECONDS = 1.0
CHIP_LOST = "The GPIO chip has gone, so the buttons are not being read. They will be when it returns."


class ButtonHealth(NamedTuple):
    problem: str | None = None
    faults: tuple[tuple[int, str], ...] = ()
    has_overflowed: bool = False


class Listener(Protocol):
    def heard(self, results: list[Press | Verdict]) -> None: ...

    def holding(self, down_since: Mapping[int, int], now: int) -> None: ...

    def chip_returned(self) -> None: ...


class Reader:
    def __init__(self, buttons: Buttons, judge: LiveJudge, listener: Listener, clock: Clock) -> None:
        self.health = ButtonHealth()
        self.alive_at = clock()
        self._buttons = buttons
        self._judge = judge
        self._listener = listener
        self._clock = clock
        self._is_fresh = True
        self._is_holding = False
        self._levels_read_at = 0
        self._disagreed: set[int] = set()
        self._overflow_shown_until = 0

    def run(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            if not self.turn():
                stopping.wait(RECONNECT_SECONDS)

    def turn(self) -> bool:
        """One pass of the loop. False while the chip is gone."""
        self.alive_at = self._clock()
        try:
            if self.health.problem:
                self._reconnect()
            self._read()
        except OSError as error:
            if not self.health.problem:
                log.warning("%s (%s)", CHIP_LOST, error)
            self.health = ButtonHealth(CHIP_LOST)
            return False
        except Exception:
            # With no systemd to restart the process, a dead reader would leave the table slapping at nothing.
            log.exception("The button reader failed, and is starting again.")
            self.health = ButtonHealth("The button reader failed, and is starting again. The log has the cause.")
            return False
        return True

    def _reconnect(self) -> None:
        self._buttons.reopen()
        log.warning("The buttons are being read again.")
        self.health, self._is_fresh = ButtonHealth(), True
        self._judge.restart_sequence()
        self._listener.chip_returned()

    def _read(self) -> None:
        now = self._clock()
        patience, edges = 0 if self._is_fresh else self._patience(now), []
        if self._buttons.wait(patience / SECOND):
            # The clock comes first: every edge stamped well before it is then in this drain.
            now = self._clock()
            edges = self._buttons.drain()
        else:
            # The queue is known to have been empty until then, however long this thread took to wake.
            now = min(now + patience, self._clock())
        if results := self._judge.hear([*edges, *self._corrections(edges, now)], now):
            self._listener.heard(results)
        lines = self._judge.lines.values()
        down = {line.button: since for line in lines if (since := line.down_since) is not None}
        self._is_holding = sum(now - since < HOLD_WATCHED_FOR for since in down.values()) > 1
        self._listener.holding(down, now)
        # A whole contest can be lost, and then there is no verdict to mark.
        if any(edge.marks for edge in edges):
            self._overflow_shown_until = now + OVERFLOW_SHOWN_FOR
        faults = tuple((line.button, fault) for line in lines if (fault := line.fault(now)))
        self.health = ButtonHealth(None, faults, now < self._overflow_shown_until)

    def _patience(self, now: int) -> int:
        longest = HOLD_WAKE if self._is_holding else IDLE_WAKE
        deadline = self._judge.deadline
        return longest if deadline is None else max(0, min(longest, deadline - now))

    def _corrections(self, drained: list[Edge], now: int) -> list[Edge]:
        """Catch a button that was already down, or whose edge was lost."""
        self._disagreed -= {edge.button for edge in drained}
        if not self._is_fresh and now - self._levels_read_at < IDLE_WAKE:
            return []
        levels = self._buttons.levels()
        moving = {edge.button for edge in drained}
        differing = {n for n, closed in levels.items() if closed != self._judge.lines[n].closed} - moving
        # One reading may only be ahead of an edge on its way. Two, with no edge between, are not.
        wrong = differing if self._is_fresh else differing & self._disagreed
        self._disagreed, self._levels_read_at, self._is_fresh = differing - wrong, now, False
        return [Edge(now, button, levels[button], Mark.LEVEL) for button in sorted(wrong)]
