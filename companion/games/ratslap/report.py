"""A game of Ratslap as the API and the scoreboard see it."""

from collections import Counter
from typing import Any

from companion.games.ratslap.rules import find_contest
from companion.games.ratslap.state import Ratslap
from companion.games.spec import Context, Tally


def describe(game: Ratslap, context: Context) -> dict[str, Any]:
    firsts = _firsts(game, context)
    coach = game.coach
    return {
        "seats": [
            {"player": seat.player, "away": seat.away, "firsts": firsts[seat.player]}
            | {"cards": seat.cards if coach else None}
            for seat in game.seats
        ],
        "contests": [recorded.as_json(is_void=recorded.id in game.void) for recorded in context.latest_contests],
        "coach": coach
        and {
            "turn": coach.turn,
            "challenger": coach.challenger,
            "tries_left": coach.tries_left,
            "pile": coach.pile,
        },
    }


def tally(game: Ratslap, context: Context) -> Tally:
    firsts = _firsts(game, context)
    void = frozenset(game.void)
    false_slaps = Counter(
        slap.player for recorded in context.contests if recorded.id in void for slap in recorded.contest.on_time
    )
    counts = {s.player: Counter(firsts=firsts[s.player], false_slaps=false_slaps[s.player]) for s in game.seats}
    return Tally(counts, void)


def _firsts(game: Ratslap, context: Context) -> Counter[int]:
    firsts = Counter(context.firsts)
    for contest_id in game.void:
        recorded = find_contest(context, contest_id)
        if recorded and (winner := recorded.contest.winner) and winner.player:
            firsts[winner.player] -= 1
    return firsts
