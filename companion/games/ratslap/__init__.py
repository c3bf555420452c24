"""Ratslap: the judge says who was first, and the optional coach follows every card."""

from companion.games.ratslap import commands, report, rules
from companion.games.ratslap.state import Ratslap
from companion.games.spec import Rules

__all__ = ["RULES", "Ratslap"]

RULES = Rules[Ratslap](
    title="Ratslap",
    commands=commands.ALL,
    start=rules.start,
    play=rules.play,
    reseat=rules.reseat,
    describe=report.describe,
    tally=report.tally,
    has_slaps=True,
    has_time_limit=True,
)
