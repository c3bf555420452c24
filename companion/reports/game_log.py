"""Each game of an evening, and what happened in it, in words."""

from dataclasses import dataclass

from companion.common.roster import Roster, join_words
from companion.common.units import MS
from companion.games import RULES
from companion.judging.contest import Contest, Slap
from companion.table.evening import Evening, Step

DOUBTS = {
    "overflow": "A noisy lead flooded the box, so a slap may be missing.",
    "bouncing": "An earlier button would not settle.",
    "too_close": "A bounce hid the first contact.",
}


@dataclass(frozen=True)
class GameSummary:
    id: int
    kind: str
    title: str
    is_finished: bool
    winners: tuple[int, ...]


def summaries(evening: Evening) -> list[GameSummary]:
    return [
        GameSummary(s.game_id, s.game.kind, RULES[s.game.kind].title, s.game.phase == "over", s.game.winners)
        for s in evening.games()
    ]


def game_log(evening: Evening, last: Step) -> list[str]:
    """The steps that stand and the slaps between them, oldest first."""
    lines = [(c.id, verdict_in_words(c.contest, evening.roster)) for c in evening.context(last.game_id).contests]
    step: Step | None = last
    while step and step.game_id == last.game_id:
        lines.append((step.id, step.label))
        step = step.parent
    return [text for _, text in sorted(lines)]


def slapper(slap: Slap, roster: Roster) -> str:
    return roster[slap.player].name if slap.player else f"Button {slap.button}"


def gap_in_words(nanoseconds: int) -> str:
    """Rounded down, so that a gap under a threshold never reads as being on it."""
    step = 10_000 if nanoseconds < MS else 100_000 if nanoseconds < 10 * MS else MS
    return f"{nanoseconds // step * step / MS:g} ms"


def verdict_in_words(contest: Contest, roster: Roster) -> str:
    if contest.untrusted:
        return "Too close to call" if contest.untrusted == "too_close" else "No verdict"
    if contest.dead_heat:
        tied = [slapper(slap, roster) for slap in contest.slaps if slap.button in contest.dead_heat]
        return f"Dead heat: {join_words(tied)}"
    margin = "" if contest.margin_ns is None else f" by {gap_in_words(contest.margin_ns)}"
    return f"{slapper(contest.slaps[0], roster)} first{margin}{', photo finish' * contest.photo_finish}"
