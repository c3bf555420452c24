"""The arcade buttons as a source: the loop that reads them, and recovers when their chip goes away."""

import logging
import threading
from collections.abc import Callable

from companion.common.units import SECOND, Clock
from companion.inputs.levels import LevelCheck
from companion.inputs.source import Health, Holding, Listener, Source
from companion.judging.edges import BUTTONS
from companion.judging.live import DELIVERY_LAG
from companion.judging.thresholds import Thresholds
from companion.ports import Buttons

log = logging.getLogger(__name__)

OVERFLOW_SHOWN_FOR = 10 * SECOND
RECONNECT_SECONDS = 1.0
CHIP_LOST = "The GPIO chip has gone, so the buttons are not being read. They will be when it returns."
READER_FAILED = "The button reader failed, and is starting again. The log has the cause."


class ArcadeButtons(Source):
    timed_by = "buttons"

    def __init__(
        self, buttons: Buttons, thresholds: Thresholds, listener: Listener, clock: Clock, on_return: Callable[[], None]
    ) -> None:
        """`on_return` is called when the chip is back."""
        super().__init__(thresholds, DELIVERY_LAG, listener)
        self.alive_at = clock()
        self._buttons = buttons
        self._clock = clock
        self._on_return = on_return
        self._levels = LevelCheck(buttons.levels)
        self._problem: str | None = None
        self._overflow_shown_until = 0

    @property
    def health(self) -> Health:
        if self._problem:
            return Health(self._problem)
        now = self._clock()
        return Health(None, self.judge.faults(now), now < self._overflow_shown_until)

    def run(self, stopping: threading.Event) -> None:
        self._buttons.hurry()
        while not stopping.is_set():
            if not self.turn():
                stopping.wait(RECONNECT_SECONDS)

    def turn(self) -> bool:
        """One pass of the loop. False while the chip is gone."""
        self.alive_at = self._clock()
        try:
            if self._problem:
                self._reconnect()
            self._read()
        except OSError as error:
            if not self._problem:
                log.warning("%s (%s)", CHIP_LOST, error)
            self._problem = CHIP_LOST
        except Exception:
            # With no systemd to restart the process, a dead reader would leave the table slapping at nothing.
            log.exception(READER_FAILED)
            self._problem = READER_FAILED
        return self._problem is None

    def _reconnect(self) -> None:
        self._buttons.reopen()
        log.warning("The buttons are being read again.")
        self._problem, self._levels = None, LevelCheck(self._buttons.levels)
        self.judge.restart_sequence()
        self._on_return()

    def _read(self) -> None:
        due, now = self._levels.next_reading, self._clock()
        judge_is_due = None if self._levels.has_doubts_about_a_bounce else self.judge.deadline
        patience, drained = max(0, min(due, judge_is_due or due) - now), []
        if self._buttons.wait(patience / SECOND):
            # The clock comes first: every edge stamped well before it is then in this drain.
            now = self._clock()
            drained = self._buttons.drain()
        else:
            # The queue is known to have been empty until then, however long this thread took to wake.
            now = min(now + patience, self._clock())
        self._deliver(*self._levels.complete(drained, now))
        # A whole contest can be lost, and then there is no verdict to mark.
        if any(edge.marks for edge in drained):
            self._overflow_shown_until = now + OVERFLOW_SHOWN_FOR
        if now >= due:
            down = {n: since for n in BUTTONS if (since := self.judge.lines[n].down_since) is not None}
            if len(down) > 1:
                self._listener.hear(self, [Holding(down, now)])
