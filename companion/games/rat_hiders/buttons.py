"""What the arcade buttons mean in Rat Hiders: one thing a phase, and never the end of a round."""

from companion.common.commands import Command
from companion.games.rat_hiders.commands import Accuse, Duel, Rat
from companion.games.rat_hiders.state import RatHiders


def press(game: RatHiders, owner: int) -> Command | None:
    if game.phase == "accusing":
        return Accuse(player=owner)
    return Rat(player=owner) if game.phase == "flipping" else None


def hold(game: RatHiders, first: int, second: int) -> Command | None:
    return Duel(accuser=first, accused=second) if game.phase == "final" and not game.losers else None
