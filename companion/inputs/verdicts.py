"""Takes a verdict to the lamps, and during Ratslap to the Table."""

from dataclasses import dataclass, field, replace
from typing import Literal

from companion.common.cues import Moment
from companion.common.roster import Player
from companion.common.units import Clock
from companion.judging.contest import Contest
from companion.judging.judge import Verdict
from companion.judging.live import LiveJudge
from companion.judging.thresholds import ns
from companion.outputs import lamps as signals
from companion.outputs.lamps import LampPlayer
from companion.reports.game_log import verdict_in_words
from companion.table.decide import Decision
from companion.table.snapshot import Snapshot
from companion.table.table import Table

TimedBy = Literal["buttons", "keys"]


@dataclass
class _Standing:
    judge: LiveJudge
    serial: int
    timed_by: TimedBy
    open_until: int
    evening: int
    # The game that was being played when it was announced, if contests were being recorded.
    game: int | None
    is_untrusted: bool
    contest_id: int | None = None
    # Whose each button was when it was pressed.
    players: dict[int, int | None] = field(default_factory=dict)


def owners(view: Snapshot, timed_by: TimedBy) -> dict[int, Player]:
    return view.roster.key_owners() if timed_by == "keys" else {p.button: p for p in view.roster if p.button}


class Verdicts:
    def __init__(self, table: Table, lamps: LampPlayer, clock: Clock) -> None:
        self._table = table
        self._lamps = lamps
        self._clock = clock
        self._standing: dict[TimedBy, _Standing] = {}
        self.latest: _Standing | None = None
        table.listen(self._close_when_dealt_with)

    def is_open(self, timed_by: TimedBy) -> bool:
        standing = self._standing.get(timed_by)
        return standing is not None and self._clock() < standing.open_until

    def deliver(self, verdict: Verdict, judge: LiveJudge, timed_by: TimedBy) -> None:
        contest, standing = verdict.contest, self._standing.get(timed_by)
        now, lasts = self._clock(), ns(judge.timing.contest_ms)
        is_untrusted = contest.untrusted is not None
        if standing is None or (standing.judge, standing.serial) != (judge, verdict.serial):
            view = self._table.snapshot
            is_recording = view.game_in_progress is not None and view.game_in_progress.has_slaps
            game = view.game_id if is_recording else None
            standing = _Standing(judge, verdict.serial, timed_by, now + lasts, view.evening, game, is_untrusted)
            self.latest = self._standing[timed_by] = standing
            is_news = True
        else:
            is_news, standing.is_untrusted = is_untrusted != standing.is_untrusted, is_untrusted
        # The lamp comes before anything that could wait for the Table.
        if is_news:
            self._lamps.play(signals.verdict(contest, now, lasts))
        with self._table.held():
            self._tell_table(contest, standing, is_news=is_news)

    def _tell_table(self, contest: Contest, standing: _Standing, *, is_news: bool) -> None:
        view = self._table.snapshot
        if view.evening != standing.evening:
            return
        players = {button: player.id for button, player in owners(view, standing.timed_by).items()}
        standing.players = {slap.button: players.get(slap.button) for slap in contest.slaps} | standing.players
        contest = replace(contest, slaps=tuple(replace(s, player=standing.players[s.button]) for s in contest.slaps))
        is_recorded = standing.game is not None and standing.game == view.game_id
        if standing.game is not None and is_recorded:
            standing.contest_id = self._table.record(contest, standing.timed_by, standing.game, standing.contest_id)
        if is_news or is_recorded:
            self._table.announce(_moment(contest, view) if is_news else None)

    def _close_when_dealt_with(self, before: Snapshot, view: Snapshot, decision: Decision | None) -> None:
        # A press from before the game began must not swallow its first slap.
        is_new_game = view.game_id != before.game_id
        for standing in list(self._standing.values()):
            if is_new_game or (decision and decision.closes and decision.closes == standing.contest_id):
                standing.judge.close(standing.serial)
                standing.open_until = 0


def _moment(contest: Contest, view: Snapshot) -> Moment:
    text, winner = f"{verdict_in_words(contest, view.roster)}.", contest.winner
    if winner is None:
        return Moment(text, "dead-heat", is_verdict=True)
    colour = view.roster[winner.player].colour if winner.player else winner.button
    return Moment(text, f"slap-{colour}", winner.player, is_verdict=True)
