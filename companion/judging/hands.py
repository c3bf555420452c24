"""Which presses are slaps. A second bang is the same slap, and someone who presses all the time is mashing."""

from companion.judging.edges import Press
from companion.judging.thresholds import Thresholds, ns

# A false slap and a real one, each with a second bang, make four.
MASHING_FROM_PRESS = 5


class Hands:
    def __init__(self, thresholds: Thresholds) -> None:
        self._same_slap = thresholds.lull
        # A run of presses ends after half this. Someone who was mashing must rest for all of it.
        self._rest = ns(thresholds.contest_ms)
        # For each button: when it was last pressed, and how many presses that made in a row.
        self._runs: dict[int, tuple[int, int]] = {}

    def is_slap(self, press: Press) -> bool:
        """Takes note of the press, too."""
        last, count = self._runs.get(press.button, (press.at, 0))
        goes_on = press.at - last < self._rest // 2 or self.is_mashing(press.button, press.at)
        self._runs[press.button] = press.at, count + 1 if goes_on else 1
        is_second_bang = press.is_rebound or (count > 0 and press.at - last < self._same_slap)
        return not is_second_bang and not self.is_mashing(press.button, press.at)

    def is_mashing(self, button: int, now: int) -> bool:
        last, count = self._runs.get(button, (0, 0))
        return count >= MASHING_FROM_PRESS and now - last < self._rest

    def could_slap_before(self, button: int, moment: int) -> bool:
        return button not in self._runs or self._runs[button][0] + self._same_slap < moment

    def start_afresh(self, now: int) -> None:
        """The table has dealt with the last slap, so only those who are mashing are remembered."""
        self._runs = {button: run for button, run in self._runs.items() if self.is_mashing(button, now)}
