"""The whole companion, put together from the ports that it is given, and the threads that keep it going."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from companion.access.codes import Access
from companion.access.knock import Door
from companion.common.commands import Command
from companion.common.errors import Refusal
from companion.common.folder import unusable
from companion.common.units import SECOND, Clock
from companion.inputs.arcade import ButtonHealth, Reader
from companion.inputs.button_test import ADVICE, ButtonTest
from companion.inputs.router import ButtonRouter
from companion.judging.live import LiveJudge
from companion.judging.thresholds import Thresholds
from companion.judging.trace import write_trace
from companion.outputs import lamps as signals
from companion.outputs.lamps import LampPlayer
from companion.outputs.show import Show
from companion.ports import Buttons, Hotspot, Lamps, Power, Speaker
from companion.reports.game_log import DOUBTS
from companion.storage.journal import Journal
from companion.table.evening import Evening
from companion.table.snapshot import Notice, Snapshot, Status
from companion.table.table import Table

Reading = TypeVar("Reading")

SAVE_WAIT_SECONDS = 1.0
TICK_SECONDS = 0.25
READER_SILENT_FOR = 10 * SECOND
# A test that somebody forgot to end must not keep the buttons from the game.
BUTTON_TEST_LASTS = 180 * SECOND


class NoLamps:
    problem: str | None = None

    def show(self, lit: frozenset[int], buzzing: bool) -> None: ...

    def reopen(self) -> None: ...

    def close(self) -> None: ...


@dataclass
class Hardware:
    """What this machine has. A laptop has none of it."""

    timing_note: str
    origin: Callable[[], str]
    buttons: Buttons | None = None
    wired: tuple[int, ...] = ()
    lamps: Lamps = field(default_factory=NoLamps)
    speaker: Speaker | None = None
    power: Power | None = None
    hotspot: Callable[[], Hotspot | None] = lambda: None


class Box:
    def __init__(self, folder: Path, hardware: Hardware, timing: Thresholds, clock: Clock) -> None:
        self.hardware = hardware
        self.clock = clock
        self.stopping = threading.Event()
        self.journal = Journal(folder, clock)
        try:
            self.access = Access(folder, clock)
        except OSError as error:
            self.journal.close()
            raise unusable(folder, error) from None
        self.table = Table(self.journal, clock)
        self.door = Door(clock)
        self.signals = LampPlayer(hardware.lamps, clock)
        self._judge = LiveJudge(timing)
        self.presses = ButtonRouter(self.table, self.signals, self.door, self._judge, clock)
        self.reader = Reader(hardware.buttons, self._judge, self.presses, clock) if hardware.buttons else None
        self.table.listen(Show(self.signals, hardware.speaker).follow)
        self._step_at_start = self.table.snapshot.step
        self._test_ends = 0
        self._threads: list[threading.Thread] = []
        self.tick()

    @property
    def link(self) -> str:
        return f"{self.hardware.origin()}/join/{self.access.secrets.code}"

    def submit(self, command: Command) -> dict[str, Any]:
        view = self.table.submit(command)
        if view.step != self._step_at_start:
            self._step_at_start = -1
        return self.state(view)

    def state(self, view: Snapshot | None = None) -> dict[str, Any]:
        view = view or self.table.snapshot
        saved = self.journal.writer.wait_until_saved(view.revision, SAVE_WAIT_SECONDS)
        return view.as_json(saved=saved, now=self.clock())

    def read_evening(self, number: int, read: Callable[[Evening], Reading]) -> Reading:
        with self.table.held() as evening:
            if number == evening.number:
                return read(evening)
        if number not in self.table.earlier_evenings():
            raise Refusal("There is no evening with that number.")
        return read(self.journal.archive.evening(number))

    def trace(self) -> str:
        """The recent edges of whichever judge gave the latest verdict."""
        latest = self.presses.verdicts.latest
        judge = latest.judge if latest else self._judge
        return write_trace(judge.recent_edges(), judge.timing)

    def test_buttons(self, on: bool) -> None:
        if on and not self.reader:
            raise Refusal(f"There are no arcade buttons to test. {self.hardware.timing_note}")
        lines = {button: self._judge.lines[button] for button in self.hardware.wired}
        self._test_ends = self.clock() + BUTTON_TEST_LASTS
        self.presses.button_test = ButtonTest(lines, self._judge.timing.dead_heat_ms) if on else None
        self.signals.play(signals.sweep(self.hardware.wired, self.clock()) if on else [])
        self.tick()

    def tick(self) -> None:
        now = self.clock()
        if now >= self._test_ends:
            self.presses.button_test = None
        test, speaker = self.presses.button_test, self.hardware.speaker
        status = Status(
            timing="buttons" if self.reader else "keys",
            timing_note=self.hardware.timing_note,
            notices=self._notices(),
            has_speaker=speaker is not None and speaker.problem is None,
            link=self.link,
            button_test=test.report(now) if test else None,
        )
        self.table.tick(status)

    def is_alive(self) -> bool:
        """For the watchdog. A stuck Table needs no check here: `tick` would not have returned."""
        reader_is_alive = not self.reader or self.clock() - self.reader.alive_at < READER_SILENT_FOR
        return reader_is_alive and self.journal.writer.is_alive and all(thread.is_alive() for thread in self._threads)

    def start(self, each_tick: Callable[[], None]) -> None:
        def keep_time() -> None:
            while not self.stopping.wait(TICK_SECONDS):
                self.tick()
                each_tick()

        jobs: dict[str, Callable[[], None]] = {"signals": self.signals.run, "time": keep_time}
        if reader := self.reader:
            jobs["reader"] = lambda: reader.run(self.stopping)
        self._threads = [threading.Thread(target=job, name=name, daemon=True) for name, job in jobs.items()]
        for thread in self._threads:
            thread.start()

    def hang_up(self) -> None:
        """End the event streams, which would otherwise keep the server from stopping."""
        self.stopping.set()
        self.table.announce()

    def close(self) -> None:
        self.hang_up()
        self.signals.stop()
        if self.hardware.speaker:
            self.hardware.speaker.stop()
        for thread in self._threads:
            thread.join(2)
        self.journal.close()

    def _notices(self) -> tuple[Notice, ...]:
        health = self.reader.health if self.reader else ButtonHealth()
        disk, speaker = self.journal.writer.problem, self.hardware.speaker
        found = [
            ("Not saving", disk and f"Not saving: {disk}. Play on: all is written when the disk returns."),
            ("Buttons offline", health.problem),
            ("Button test running", self.presses.button_test and "During the button test, no press counts."),
            *(self._button_fault(button, fault) for button, fault in health.faults),
            ("A slap may have been missed", health.has_overflowed and DOUBTS["overflow"]),
            # Once play has gone on, the repair is old news.
            ("Saved games were damaged", self._step_at_start != -1 and self.journal.repair_note),
            ("A lamp is not working", self.hardware.lamps.problem),
            ("No sound from the box", speaker and speaker.problem),
        ]
        return tuple(Notice(headline, detail) for headline, detail in found if isinstance(detail, str))

    def _button_fault(self, button: int, fault: str) -> tuple[str, str]:
        owner = self.table.snapshot.roster.owner_of(button)
        headline = f"Button {button}{f' ({owner.name})' if owner else ''} is {fault}"
        return headline, f"{headline}, but the others still work. {ADVICE[fault]}"
