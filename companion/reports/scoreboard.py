"""The evening's score across both games, worked out from the steps that stand, so undo corrects it."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from companion.common.roster import Player
from companion.common.units import to_ms
from companion.games import RULES
from companion.judging.contest import Contest
from companion.table.evening import Evening


@dataclass(frozen=True)
class Score:
    player: Player
    wins: int
    games: int
    firsts: int
    false_slaps: int
    # The narrowest photo finish that they won, and their median gap when they were not first.
    closest_finish_ms: float | None
    typical_gap_ms: float | None
    rats_flipped: int
    accusations: int
    cheater_dances: int


@dataclass(frozen=True)
class Award:
    title: str
    reason: str
    players: tuple[Player, ...]


def scores(evening: Evening) -> list[Score]:
    """In seat order. Someone who left without playing is not on the board."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    contests: list[Contest] = []
    for step in evening.games():
        context = evening.context(step.game_id)
        tally = RULES[step.game.kind].tally(step.game, context)
        contests += [recorded.contest for recorded in context.contests if recorded.id not in tally.void_contests]
        for player_id, counted in tally.counts.items():
            counts[player_id].update(counted, games=1, wins=int(player_id in step.game.winners))
    margins, gaps = _margins_and_gaps(contests)
    return [
        Score(
            player=player,
            wins=counts[player.id]["wins"],
            games=counts[player.id]["games"],
            firsts=counts[player.id]["firsts"],
            false_slaps=counts[player.id]["false_slaps"],
            closest_finish_ms=to_ms(min(margins[player.id])) if margins[player.id] else None,
            typical_gap_ms=to_ms(round(median(gaps[player.id]))) if gaps[player.id] else None,
            rats_flipped=counts[player.id]["rats_flipped"],
            accusations=counts[player.id]["accusations"],
            cheater_dances=counts[player.id]["cheater_dances"],
        )
        for player in evening.roster
        if player.present or player.id in counts
    ]


_Times = dict[int | None, list[int]]


def _margins_and_gaps(contests: list[Contest]) -> tuple[_Times, _Times]:
    margins: _Times = defaultdict(list)
    gaps: _Times = defaultdict(list)
    for contest in contests:
        if contest.winner and contest.photo_finish and contest.margin_ns:
            margins[contest.winner.player].append(contest.margin_ns)
        if not contest.untrusted:
            for slap in contest.on_time[max(1, len(contest.dead_heat)) :]:
                gaps[slap.player].append(slap.behind_ns)
    return margins, gaps


def _count(amount: float, one: str, many: str) -> str:
    return f"{amount:g} {one if amount == 1 else many}"


def _times(amount: float) -> str:
    return "once" if amount == 1 else f"{amount:g} times"


# (title, the figure, whether the least is best, the reason in words)
_AWARDS: tuple[tuple[str, Callable[[Score], float | None], bool, Callable[[float], str]], ...] = (
    ("Big Cheese", lambda s: s.wins, False, lambda n: f"won {_count(n, 'game', 'games')}"),
    ("Lightning Paws", lambda s: s.firsts, False, lambda n: f"slapped first {_times(n)}"),
    ("By a Whisker", lambda s: s.closest_finish_ms, True, lambda n: f"took a photo finish by {n:.1f} ms"),
    (
        "Born Optimist",
        lambda s: s.false_slaps,
        False,
        lambda n: f"saw {_count(n, 'match', 'matches')} too many",
    ),
    ("Rat Magnet", lambda s: s.rats_flipped, False, lambda n: f"gave a home to {_count(n, 'rat', 'rats')}"),
    ("Most Mysterious", lambda s: s.accusations, False, lambda n: f"accused {_times(n)}"),
    (
        "Star of the Floor",
        lambda s: s.cheater_dances,
        False,
        lambda n: f"gave us {_count(n, 'dance', 'dances')}",
    ),
)


def awards(board: list[Score]) -> list[Award]:
    given = []
    for title, figure, least_is_best, reason in _AWARDS:
        if figures := [value for score in board if (value := figure(score))]:
            best = min(figures) if least_is_best else max(figures)
            holders = tuple(score.player for score in board if figure(score) == best)
            if len(holders) < len(board):
                given.append(Award(title, reason(best), holders))
    return given
