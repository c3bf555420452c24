"""Rat Hiders: accusations, the punishment ladder, the final duels and the crown."""

from companion.games.rat_hiders import buttons, commands, report, rules
from companion.games.rat_hiders.state import RatHiders
from companion.games.spec import ButtonMeanings, Rules

__all__ = ["RULES", "RatHiders"]

RULES = Rules[RatHiders](
    title="Rat Hiders",
    commands=commands.ALL,
    start=rules.start,
    play=rules.play,
    reseat=rules.reseat,
    describe=report.describe,
    tally=report.tally,
    buttons=ButtonMeanings(buttons.press, buttons.hold),
)
