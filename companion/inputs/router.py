"""The one place that says what a press means: a knock, a test, a join, a slap, a command, or nothing."""

from collections.abc import Mapping
from typing import Any

from companion.access.knock import KNOCK_BUTTONS, Door
from companion.common.commands import Command
from companion.common.cues import LEAD, Moment
from companion.common.errors import Refusal
from companion.common.units import MS, SECOND, Clock
from companion.games.spec import ButtonMeanings
from companion.inputs.button_test import ButtonTest
from companion.inputs.keys import KeyPresses, Keys
from companion.inputs.verdicts import TimedBy, Verdicts, owners
from companion.judging.edges import Press
from companion.judging.judge import Verdict
from companion.judging.live import LiveJudge
from companion.outputs import lamps as signals
from companion.outputs.lamps import LampPlayer
from companion.table.commands import AddPlayer, SetButton
from companion.table.decide import Decision
from companion.table.snapshot import Snapshot
from companion.table.table import Table

SAME_PRESS_WITHIN = 250 * MS
QUIET_AFTER_CHANT = SECOND
DUEL_HOLD = 500 * MS
# A button that was down this long before its partner is under a glass, not a finger.
STUCK_AFTER = 3 * SECOND
CLAIM_WITHIN = 60 * SECOND


class ButtonRouter:
    def __init__(self, table: Table, lamps: LampPlayer, door: Door, judge: LiveJudge, clock: Clock) -> None:
        self.button_test: ButtonTest | None = None
        self.keys = Keys(judge.timing)
        self.verdicts = Verdicts(table, lamps, clock)
        self._table = table
        self._lamps = lamps
        self._door = door
        self._judge = judge
        self._clock = clock
        # Nobody may want a game that was restored at boot, and until someone does the box is a buzzer.
        self._is_unattended = True
        self._awaiting_button: dict[int, int] = {}
        # That press was a join, so the contest that it opens is not one.
        self._claimed_mid_game: int | None = None
        self._last_counted: dict[int, int] = {}
        self._quiet = range(0)
        self._holds_spent: set[tuple[int, int]] = set()
        table.listen(self._follow)

    def phone_connected(self) -> None:
        self._is_unattended = False

    def heard(self, results: list[Press | Verdict]) -> None:
        """From the reader's thread."""
        is_diverted = self._door.is_listening or self.button_test is not None
        for result in results:
            if isinstance(result, Verdict):
                if not is_diverted and not self._meanings():
                    self._slap(result)
            elif is_diverted:
                self._divert(result)
            elif self._table.snapshot.roster.owner_of(result.button) is None:
                self._seat(result.button, "buttons")
            elif self._meanings():
                self._command_from(result)

    def heard_keys(self, batch: KeyPresses) -> bool:
        """True if the device should report again, to settle what it has sent."""
        with self._table.held():
            if self._meanings():
                raise Refusal("Keys and pads are for slapping, and this game has no slaps.")
            if self._table.snapshot.game is not None:
                # The next key along is easily brushed, and is nobody's.
                owned = owners(self._table.snapshot, "keys")
                batch = batch.model_copy(update={"presses": [p for p in batch.presses if p.button in owned]})
            if batch.presses and self.verdicts.is_open("buttons"):
                raise Refusal("The arcade buttons timed that slap, and a key cannot be compared with them.")
            for result in self.keys.hear(batch, floor_is_free=not self.verdicts.is_open("keys")):
                if isinstance(result, Verdict):
                    self.verdicts.deliver(result, self.keys.judge, "keys")
                elif result.button not in owners(self._table.snapshot, "keys"):
                    self._seat(result.button, "keys")
            return self.keys.is_waiting_for(batch.device)

    def holding(self, down_since: Mapping[int, int], now: int) -> None:
        """From the reader's thread, whenever it wakes."""
        if self._door.holding(down_since, now):
            self._lamps.play(signals.echo(KNOCK_BUTTONS, now, beep=True))
        self._holds_spent &= {(since, button) for button, since in down_since.items()}
        if len(down_since) > 1 and self._meanings() and self.button_test is None:
            self._command_from_hold(sorted((since, button) for button, since in down_since.items()), now)

    def chip_returned(self) -> None:
        self._lamps.reopen()

    def _meanings(self) -> ButtonMeanings[Any] | None:
        rules = self._table.snapshot.game_in_progress
        return rules.buttons if rules and not self._is_unattended else None

    def _slap(self, verdict: Verdict) -> None:
        claimed, self._claimed_mid_game = self._claimed_mid_game, None
        if [slap.button for slap in verdict.contest.slaps] == [claimed]:
            self._judge.close(verdict.serial)
        else:
            self.verdicts.deliver(verdict, self._judge, "buttons")

    def _divert(self, press: Press) -> None:
        self._lamps.play(signals.echo([press.button], self._clock()))
        if self._door.is_listening:
            self._door.pressed(press.button)
        elif test := self.button_test:
            test.record(press)

    def _seat(self, button: int, timed_by: TimedBy) -> None:
        with self._table.held():
            view, now = self._table.snapshot, self._clock()
            waiting = [player.id for player in view.roster.present if not player.button and timed_by == "buttons"]
            if view.game is not None:
                waiting = [p for p, until in self._awaiting_button.items() if now < until and p in waiting]
            if waiting:
                self._table.submit(SetButton(player=waiting[0], button=button))
                if view.game_in_progress:
                    self._lamps.play(signals.echo([button], now))
                    self._claimed_mid_game = None if self._meanings() else button
            elif view.game is None and self._attempt(AddPlayer(button=button)) is None:
                return
            if player := self._table.snapshot.roster.owner_of(button):
                trigger = f"key {button % 10}" if timed_by == "keys" else f"button {button}"
                self._table.announce(Moment(f"{player.name} has {trigger}.", player=player.id))

    def _command_from(self, press: Press) -> None:
        with self._table.held():
            view, meanings = self._table.snapshot, self._meanings()
            owner = view.roster.owner_of(press.button)
            if not (meanings and owner and view.options.buttons) or press.at in self._quiet:
                return
            if press.at - self._last_counted.get(press.button, -SECOND) < SAME_PRESS_WITHIN:
                return
            self._last_counted[press.button] = press.at
            if command := meanings.press(view.game, owner.id):
                self._obey(command, [press.button], owner.id)

    def _command_from_hold(self, down: list[tuple[int, int]], now: int) -> None:
        with self._table.held():
            view, meanings = self._table.snapshot, self._meanings()
            players = owners(view, "buttons")
            held = [
                (since, button)
                for since, button in down
                if button in players and down[-1][0] - since < STUCK_AFTER and since not in self._quiet
                if (since, button) not in self._holds_spent
            ]
            if not (meanings and view.options.buttons) or len(held) != 2 or now - held[1][0] < DUEL_HOLD:
                return
            self._holds_spent.update(held)
            first, second = (players[button].id for _, button in held)
            if now not in self._quiet and (command := meanings.hold(view.game, first, second)):
                self._obey(command, [button for _, button in held], first)

    def _obey(self, command: Command, buttons: list[int], player: int) -> None:
        before = self._table.snapshot
        view = self._attempt(command)
        if view and view.cue is None:
            self._lamps.play(signals.echo(buttons, self._clock()))
            if view.moment in (None, before.moment):
                self._table.announce(Moment(f"{view.undo}.", player=player))

    def _attempt(self, command: Command) -> Snapshot | None:
        """A button has nobody to answer, so a refusal goes to every screen."""
        try:
            return self._table.submit(command)
        except Refusal as refusal:
            self._table.announce(Moment(str(refusal)))
            return None

    def _follow(self, before: Snapshot, view: Snapshot, decision: Decision | None) -> None:
        now = self._clock()
        if view.cue and view.cue != before.cue:
            self._quiet = range(view.cue.start - LEAD, view.cue.end + QUIET_AFTER_CHANT)
        elif before.cue and not view.cue:
            self._quiet = range(self._quiet.start, min(now, before.cue.end) + QUIET_AFTER_CHANT)
        if view.roster is not before.roster:
            arrivals = {p.id for p in view.roster.present} - {p.id for p in before.roster.present}
            self._awaiting_button |= dict.fromkeys(sorted(arrivals), now + CLAIM_WITHIN)
