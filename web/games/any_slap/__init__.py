"""The screens of any slap game."""

from collections import Counter
from pathlib import Path
from typing import Any

from companion.games.any_slap import LASTS, marks
from companion.games.any_slap.state import AnySlap
from companion.games.spec import Context
from web.games import GameScreens, Names, slapping


def present(game: AnySlap, context: Context[Any]) -> Names:
    names = slapping.present(game, context)
    if game.lamp == "last" and game.phase == "over":
        lasts = Counter(player for player, figure, _ in marks(game, context) if figure is LASTS)
        names["figures"] = {seat.player: f"last {lasts[seat.player]}×" for seat in game.seats}
    return names


SCREENS = GameScreens(
    templates=Path(__file__).parent / "templates",
    present=present,
    rematch=lambda game: {"lamp": game.lamp},
    shortcuts={"Last loses": {"lamp": "last"}},
)
