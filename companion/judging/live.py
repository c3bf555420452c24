"""The judge at a live table, where edges arrive late and out of order, and are kept for a replay."""

from collections import deque
from collections.abc import Iterable
from itertools import pairwise

from companion.common.units import MS
from companion.judging.edges import Edge, Mark, Press
from companion.judging.judge import Judge, Verdict
from companion.judging.thresholds import Thresholds, ns

# The kernel stamps an edge in the interrupt, but queues it from a thread that may run this much later.
DELIVERY_LAG = 2 * MS
EDGES_KEPT = 20_000


class LiveJudge:
    def __init__(self, timing: Thresholds, lag: int = DELIVERY_LAG) -> None:
        self.timing = timing
        self._judge = Judge(timing)
        self.lines = self._judge.lines
        self._lag = lag
        self._waiting: list[Edge] = []
        self._kept: deque[Edge] = deque(maxlen=EDGES_KEPT)
        self._sequence = 0
        self._announced = 0
        self._closed = 0
        self._closed_and_marked = 0

    @property
    def deadline(self) -> int | None:
        """When `hear` should be called again, even with nothing to hear."""
        times = [edge.at for edge in self._waiting[:1]]
        if (due := self._judge.deadline) is not None:
            times.append(due)
        return min(times) + self._lag if times else None

    def hear(self, edges: Iterable[Edge], now: int) -> list[Press | Verdict]:
        """Take what was drained from the queue after the clock read `now`."""
        horizon = now - self._lag
        arrived = sorted([*self._waiting, *edges], key=lambda edge: edge.at)
        self._waiting = [edge for edge in arrived if edge.at > horizon]
        for edge in arrived[: len(arrived) - len(self._waiting)]:
            marked = self._mark(edge)
            self._kept.append(marked)
            self._judge.feed(marked)
        self._judge.advance(horizon)
        results = self._judge.take()
        for result in results:
            if isinstance(result, Verdict):
                self._announced = result.serial
        return results

    def close(self, serial: int | None = None) -> None:
        """Let the next press open a new contest. Safe from any thread."""
        self._closed = max(self._closed, self._announced if serial is None else serial)

    def restart_sequence(self) -> None:
        self._sequence = 0

    def recent_edges(self) -> list[Edge]:
        """Safe from any thread. Starts at a lull, because half a contest would replay as a different one."""
        edges = list(self._kept.copy())
        if len(edges) == EDGES_KEPT:
            for index, (before, after) in enumerate(pairwise(edges), start=1):
                if after.closed and after.at - before.at >= ns(self.timing.contest_ms):
                    return edges[index:]
        return edges

    def _mark(self, edge: Edge) -> Edge:
        marks = edge.marks
        if edge.sequence > self._sequence + 1:
            marks |= Mark.SKIPPED
        self._sequence = max(self._sequence, edge.sequence)
        if self._closed == self._announced != self._closed_and_marked:
            self._closed_and_marked = self._announced
            marks |= Mark.FRESH
        return edge if marks == edge.marks else edge._replace(marks=marks)
