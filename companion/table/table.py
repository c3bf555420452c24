"""The Table: the only thing that changes. It applies one command at a time and tells whoever listens."""

import hashlib
import secrets
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Literal

from companion.common.commands import Command
from companion.common.cues import LEAD, MOMENT_LASTS, Cue, Moment
from companion.common.errors import Refusal
from companion.common.units import Clock
from companion.games import RULES
from companion.games.spec import RecordedContest
from companion.judging.contest import Contest
from companion.table import commands
from companion.table.countdown import Countdown
from companion.table.decide import Decision, decide
from companion.table.entry import Entry
from companion.table.evening import Evening
from companion.table.snapshot import Snapshot, Status
from companion.table.storage import Storage

# (the view before, the view after, what was decided if a command caused the change)
Listener = Callable[[Snapshot, Snapshot, Decision | None], None]


class Table:
    def __init__(self, storage: Storage, clock: Clock) -> None:
        self._storage = storage
        self._clock = clock
        self._changed = threading.Condition(threading.RLock())
        self._listeners: list[Listener] = []
        self._cue: Cue | None = None
        self._moment: Moment | None = None
        self._status = Status()
        self._version = 0

        stored = storage.stored
        self._applied = stored.commands
        self._evening_numbers = set(stored.evenings)
        self._evening = stored.current
        self._countdown = Countdown(stored.time_played, storage.save_time_played)
        if not self._evening.screen:
            opened = self._evening.opened or _today()
            self._store(Entry(self._evening.revision + 1, self._evening.number, opened=opened, screen=_token()))
        self.snapshot = self._snapshot()

    def listen(self, listener: Listener) -> None:
        """Listeners run with the Table held, so they must not wait for anything."""
        self._listeners.append(listener)

    @contextmanager
    def held(self) -> Iterator[Evening]:
        """Nothing changes while this is held, except by the holder's own commands."""
        with self._changed:
            yield self._evening

    def earlier_evenings(self) -> list[int]:
        with self._changed:
            return sorted(self._evening_numbers - {self._evening.number})

    def wait_for_change(self, seen_version: int, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.snapshot.version != seen_version, seconds)

    def submit(self, command: Command) -> Snapshot:
        digest = None if command.id is None else hashlib.blake2b(command.id.encode(), digest_size=12).hexdigest()
        with self._changed:
            if digest in self._applied:
                return self.snapshot
            self._check_is_current(command)
            now = self._clock()
            time_is_up = self._countdown.has_run_out(self.snapshot.game_id, self.snapshot.options.time_limit, now)
            decision = decide(self._evening, command, today=_today(), time_is_up=time_is_up)
            entry = replace(decision.entry, command=digest)
            if self._changes_screen(entry):
                entry = replace(entry, screen=_token())
            self._store(entry)
            if entry.screen or isinstance(command, commands.SkipChant):
                self._cue = self._moment = None
            if decision.chant:
                self._cue = Cue(decision.chant, now + LEAD, self._evening.options.tempo)
            if decision.moment:
                self._moment = replace(decision.moment, at=now)
            return self._publish(decision)

    def record(self, contest: Contest, timed_by: Literal["buttons", "keys"], game: int, contest_id: int | None) -> int:
        """Store a contest, or with its id a later state of one. Returns the id."""
        with self._changed:
            number = self._evening.revision + 1
            recorded = RecordedContest(contest_id or number, game, timed_by, contest)
            self._store(Entry(number, self._evening.number, contest=recorded))
            return recorded.id

    def announce(self, moment: Moment | None = None) -> None:
        """Publish what has been recorded, with something to say about it."""
        with self._changed:
            if moment:
                self._moment = replace(moment, at=self._clock())
            self._publish()

    def tick(self, status: Status) -> None:
        """Let time pass, and take note of the box's health."""
        with self._changed:
            now, view = self._clock(), self.snapshot
            self._countdown.tick(now)
            self._status = status
            if self._cue and now >= self._cue.end:
                self._cue = None
            if self._moment and now - self._moment.at >= MOMENT_LASTS:
                self._moment = None
            if (time_is_up := self._countdown.is_up(now)) and not view.time_is_up:
                self._moment = Moment("Time!", "time", None, "Finish this pile, then compare packs.", now)
            current = (self._cue, self._moment, status, time_is_up)
            if current != (view.cue, view.moment, view.status, view.time_is_up):
                self._publish()

    def _check_is_current(self, command: Command) -> None:
        if command.screen not in (None, self._evening.screen):
            raise Refusal("The table has moved on since that tap, so it was not counted.")
        if isinstance(command, commands.DeleteEvening) and command.evening not in self.earlier_evenings():
            raise Refusal("Only an earlier evening can be deleted, and there is none with that number.")

    def _changes_screen(self, entry: Entry) -> bool:
        game = self._evening.game
        is_new_game = entry.step is not None and entry.step.game == entry.n
        is_new_scene = entry.game is not None and game is not None and entry.game.scene != game.scene
        return bool(entry.opened or entry.move or is_new_game or is_new_scene)

    def _store(self, entry: Entry) -> None:
        self._storage.append(entry)
        if entry.evening != self._evening.number:
            self._evening = Evening(entry.evening)
        self._evening.apply(entry)
        self._evening_numbers.add(entry.evening)
        if entry.deleted_evening:
            self._evening_numbers.remove(entry.deleted_evening)
        if entry.command:
            self._applied.add(entry.command)

    def _publish(self, decision: Decision | None = None) -> Snapshot:
        before = self.snapshot
        limit_changed = before.options.time_limit != self._evening.options.time_limit
        self.snapshot = self._snapshot(restart_countdown=limit_changed)
        for listener in self._listeners:
            listener(before, self.snapshot, decision)
        self._changed.notify_all()
        return self.snapshot

    def _snapshot(self, *, restart_countdown: bool = False) -> Snapshot:
        evening, head, now = self._evening, self._evening.head, self._clock()
        context = evening.context(head.game_id if head else None)
        game_json, timed_game = None, None
        if head:
            game, rules = head.game, RULES[head.game.kind]
            game_json = {"kind": game.kind, "phase": game.phase, "winners": list(game.winners)}
            game_json |= rules.describe(game, context)
            timed_game = head.game_id if game.phase != "over" and rules.has_time_limit else None
        self._countdown.follow(timed_game, evening.options.time_limit, now, from_the_top=restart_countdown)
        self._version += 1
        return Snapshot(
            version=self._version,
            revision=evening.revision,
            screen=evening.screen,
            evening=evening.number,
            step=head.id if head else None,
            undo=head.label if head else None,
            redo=evening.undone[-1].label if evening.undone else None,
            roster=evening.roster,
            options=evening.options,
            wins=head.wins if head else Counter(),
            game=evening.game,
            game_id=head.game_id if head else None,
            game_json=game_json,
            contests=context.latest_contests,
            cue=self._cue,
            moment=self._moment,
            deadline=self._countdown.deadline,
            time_is_up=self._countdown.is_up(now),
            status=self._status,
        )


def _token() -> str:
    return secrets.token_hex(6)


def _today() -> str:
    return date.today().isoformat()
