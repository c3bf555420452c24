"""Renders each view once for each kind of screen, however many phones are watching."""

import json
import threading
from typing import Any, NamedTuple

from jinja2 import Environment

from companion.referee import Referee
from companion.score.scoreboard import awards, scores
from companion.table.view import View
from companion.units import to_ms

MODES = ("phone", "tv", "pads")


class Rendered(NamedTuple):
    pulse: int
    html: str
    event: bytes


def template_names(view: View) -> dict[str, Any]:
    return {"view": view, "game": view.game, "roster": view.roster, "options": view.options}


class Screens:
    def __init__(self, referee: Referee, templates: Environment) -> None:
        self._referee = referee
        self._templates = templates
        self._latest: dict[str, Rendered] = {}
        self._rendering = {mode: threading.Lock() for mode in MODES}

    def latest(self, mode: str) -> Rendered:
        with self._rendering[mode]:
            view, rendered = self._referee.table.view, self._latest.get(mode)
            if rendered is None or rendered.pulse != view.pulse:
                rendered = self._latest[mode] = self._render(view, mode)
            return rendered

    def _render(self, view: View, mode: str) -> Rendered:
        name = f"{view.game.kind}/{view.game.phase}.html" if view.game else "lobby.html"
        names = template_names(view) | {"mode": mode}
        if mode == "tv" and view.game and not view.game_in_progress:
            with self._referee.table.held() as evening:
                board = scores(evening)
            names |= {"board": board, "awards": awards(board)}
        html = self._templates.get_template(name).render(names)
        sound = view.options.model_dump(include={"loudspeaker", "volume", "muted", "tempo"})
        update = {
            "html": html,
            "cue": view.cue and view.cue.as_json(),
            "moment": view.moment and view.moment.as_json(),
            "deadline_ms": view.deadline and to_ms(view.deadline.at),
            "sound": sound | {"box_has_speaker": view.status.has_speaker},
        }
        return Rendered(view.pulse, html, f"event: screen\ndata: {json.dumps(update)}\n\n".encode())
