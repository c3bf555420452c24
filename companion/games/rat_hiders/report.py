"""A game of Rat Hiders as the API and the scoreboard see it."""

from collections import Counter
from typing import Any

from companion.games.rat_hiders.state import RatHiders
from companion.games.spec import Context, Tally

SEAT_FIELDS = ("player", "away", "accusations", "flips", "ladder", "rung", "safe", "cards_left", "score")


def describe(game: RatHiders, context: Context) -> dict[str, Any]:
    duel = game.duel
    return {
        "round": game.round,
        "losers": list(game.losers),
        "duel": duel and {"accuser": duel.accuser, "accused": duel.accused, "flipped": list(duel.flipped)},
        "seats": [{field: getattr(seat, field) for field in SEAT_FIELDS} for seat in game.seats],
    }


def tally(game: RatHiders, context: Context) -> Tally:
    return Tally(
        {
            seat.player: Counter(
                rats_flipped=seat.total_rats, accusations=seat.total_accusations, cheater_dances=seat.dances
            )
            for seat in game.seats
        }
    )
