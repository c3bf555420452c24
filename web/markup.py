"""The few functions that templates call."""

import json
import threading
from functools import lru_cache
from typing import Any

import segno
from jinja2 import Environment, Template
from markupsafe import Markup
from segno.helpers import make_wifi_data

from companion.common import options
from companion.common.roster import MAX_PRESENT, MIN_PLAYERS, join_words
from companion.games import RULES
from companion.games.rat_hiders.punishments import punishments
from companion.games.rat_hiders.state import HAND
from companion.outputs import sound
from companion.reports.game_log import DOUBTS, gap_in_words, slapper, verdict_in_words
from companion.table.snapshot import Snapshot

_GAME_COMMANDS = {command.model_fields["type"].default for rules in RULES.values() for command in rules.commands}
_TIED_TO_THE_SCREEN = _GAME_COMMANDS | {"start_game", "redo", "new_evening"}


# What this thread is drawing, for macros. Importing them "with context" instead would rebuild every macro for every
# screen, and the collector's pauses to clear those away would delay lamps.
_shown = threading.local()


def draw(template: Template, view: Snapshot, mode: str, **more: Any) -> str:
    names = {"view": view, "game": view.game, "roster": view.roster, "options": view.options, "mode": mode}
    vars(_shown).update(names)
    try:
        return template.render(names | more)
    finally:
        vars(_shown).clear()


def send(command: str, /, **fields: Any) -> Markup:
    """The attribute that makes an element send a command, good only for the screen that it is drawn on."""
    if command in _TIED_TO_THE_SCREEN:
        fields["screen"] = _shown.view.screen
    return Markup('data-command="{}"').format(json.dumps({"type": command, **fields}, separators=(",", ":")))


@lru_cache(maxsize=8)
def qr(text: str, title: str) -> Markup:
    svg = segno.make_qr(text).svg_inline(omitsize=True, border=3, light="#fff", svgclass="qr", lineclass=None)
    return Markup('<div class="qr-frame" role="img" aria-label="{}">{}</div>').format(title, Markup(svg))


def equip(templates: Environment) -> None:
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters |= {"gap": gap_in_words, "join_words": join_words}
    templates.globals |= {
        "shown": _shown,
        "send": send,
        "qr": qr,
        "wifi_text": make_wifi_data,
        "slapper": slapper,
        "verdict_in_words": verdict_in_words,
        "punishments": punishments,
        "sound_names": sound.names,
        "DOUBTS": DOUBTS,
        "MAX_PRESENT": MAX_PRESENT,
        "MIN_PLAYERS": MIN_PLAYERS,
        "HAND": HAND,
        "RULES": RULES,
        "TEMPOS": (options.SLOWEST_TEMPO, options.FASTEST_TEMPO),
    }
