"""Decides who was first, from edges in order of their stamps. Live play and replay both come here."""

from dataclasses import dataclass, field
from typing import NamedTuple

from companion.judging.contest import Contest, Doubt, Slap
from companion.judging.debounce import Debouncer
from companion.judging.edges import BUTTONS, Edge, Mark, Press
from companion.judging.thresholds import Thresholds, ns


class Verdict(NamedTuple):
    """A contest as it stands. It is issued again under the same serial each time the contest grows."""

    serial: int
    contest: Contest


@dataclass
class _Open:
    serial: int
    presses: list[Press]
    # The presses that the announcement named as first, or tied. Empty until it is made.
    leaders: list[Press] = field(default_factory=list)
    doubt: Doubt | None = None

    @property
    def first(self) -> Press:
        return self.leaders[0] if self.leaders else min(self.presses)


class Judge:
    """Pure: time moves only through `feed` and `advance`, and the results wait in `take`."""

    def __init__(self, timing: Thresholds) -> None:
        self.lines = {button: Debouncer(button, timing) for button in BUTTONS}
        self._dead_heat = ns(timing.dead_heat_ms)
        self._photo_finish = ns(timing.photo_finish_ms)
        self._announce_within = ns(timing.announce_ms)
        self._late_after = ns(timing.late_ms)
        self._contest_lasts = ns(timing.contest_ms)
        self._deadlines: dict[int, int] = {}
        self._open: _Open | None = None
        self._next: list[Press] = []
        self._serial = 0
        self._lost_at: int | None = None
        self._results: list[Press | Verdict] = []

    @property
    def deadline(self) -> int | None:
        """When time alone will next decide something."""
        times = list(self._deadlines.values())
        if self._open and not self._open.leaders:
            times.append(self._announcement_due(self._open))
        return min(times, default=None)

    def feed(self, edge: Edge) -> None:
        self.advance(edge.at)
        if edge.marks:
            self._heed(edge)
        line = self.lines[edge.button]
        line.feed(edge)
        self._track(line)
        self._open_next_when_fair()

    def advance(self, now: int) -> None:
        """Every edge before `now` has been fed."""
        while (due := self.deadline) is not None and due <= now:
            expired = [self.lines[button] for button, at in self._deadlines.items() if at == due]
            for line in expired:
                if press := line.expire():
                    self._results.append(press)
                    self._enter(press)
                self._track(line)
            if self._open and not self._open.leaders and self._announcement_due(self._open) <= due:
                self._announce(self._open)
            self._open_next_when_fair()

    def finish(self) -> None:
        """No more edges will come."""
        while (due := self.deadline) is not None:
            self.advance(due)

    def take(self) -> list[Press | Verdict]:
        results, self._results = self._results, []
        return results

    def _track(self, line: Debouncer) -> None:
        if (deadline := line.deadline) is None:
            self._deadlines.pop(line.button, None)
        else:
            self._deadlines[line.button] = deadline

    def _heed(self, edge: Edge) -> None:
        if Mark.FRESH in edge.marks and self._open and self._open.leaders:
            self._open = None
        if Mark.LOST in edge.marks:
            # The kernel drops the oldest edges, which are the winner's.
            self._lost_at = edge.at
            contest = self._open
            if contest and not contest.doubt and edge.at < contest.first.at + self._contest_lasts:
                contest.doubt = "overflow"
                self._issue(contest)

    def _enter(self, press: Press) -> None:
        contest = self._open
        if contest is None or press.at >= contest.first.at + self._contest_lasts:
            self._next.append(press)
        elif all(press.button != entered.button for entered in contest.presses):
            contest.presses.append(press)
            if contest.leaders and press.at < contest.first.at + self._dead_heat:
                contest.doubt = contest.doubt or "bouncing"
            self._issue(contest)

    def _open_next_when_fair(self) -> None:
        """A slap that began inside the last contest and is still bouncing belongs to that one."""
        if not self._next:
            return
        if self._open and self._settling_before(self._open.first.at + self._contest_lasts):
            return
        presses, self._next = sorted(self._next), []
        self._serial += 1
        self._open = _Open(self._serial, presses[:1])
        if self._lost_at is not None and presses[0].at < self._lost_at + self._contest_lasts:
            self._open.doubt = "overflow"
        for press in presses[1:]:
            self._enter(press)

    def _settling_before(self, moment: int) -> bool:
        starts = (self.lines[button].settling_since for button in self._deadlines)
        return any(start is not None and start < moment for start in starts)

    def _could_matter_until(self, contest: _Open) -> int:
        first = contest.first
        return first.at + (max(self._photo_finish, self._dead_heat) if first.blurred else self._dead_heat)

    def _announcement_due(self, contest: _Open) -> int:
        until = self._could_matter_until(contest)
        latest = contest.first.at + self._announce_within
        return latest if self._settling_before(until) else min(until, latest)

    def _announce(self, contest: _Open) -> None:
        first = contest.first
        until = self._could_matter_until(contest)
        if self._settling_before(until):
            contest.doubt = contest.doubt or "bouncing"
        elif first.blurred and sum(press.at < until for press in contest.presses) > 1:
            # An overwritten stamp came just before the leader's, and it may have been the rival's.
            contest.doubt = contest.doubt or "too_close"
        contest.leaders = self._level_with_first(contest.presses)
        self._issue(contest)

    def _level_with_first(self, presses: list[Press]) -> list[Press]:
        ordered = sorted(presses)
        return [press for press in ordered if press.at - ordered[0].at < self._dead_heat]

    def _issue(self, contest: _Open) -> None:
        if not contest.leaders:
            return
        start = contest.first.at
        others = sorted(press for press in contest.presses if press not in contest.leaders)
        late = [press for press in others if press.at - start > self._late_after]
        slaps = tuple(Slap(p.button, p.at - start, p in late) for p in contest.leaders + others)
        tied = _tie(contest.leaders)
        close = not tied and len(slaps) > 1 and 0 < slaps[1].behind_ns < self._photo_finish
        result = Contest(slaps, tied, _tie(self._level_with_first(late)), close, contest.doubt)
        self._results.append(Verdict(contest.serial, result))


def _tie(presses: list[Press]) -> tuple[int, ...]:
    return tuple(sorted(press.button for press in presses)) if len(presses) > 1 else ()
