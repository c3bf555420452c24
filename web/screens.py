"""Renders each view once for each kind of screen, however many phones are watching."""

import json
import threading
from typing import Any, NamedTuple

from jinja2 import Environment

from companion.app import Box
from companion.common.units import to_ms
from companion.reports.scoreboard import awards, scores
from companion.table.snapshot import Snapshot
from web.markup import draw

MODES = ("phone", "tv", "pads")


class Rendered(NamedTuple):
    version: int
    html: str
    event: bytes


class Screens:
    def __init__(self, box: Box, templates: Environment) -> None:
        self._box = box
        self._templates = templates
        self._latest: dict[str, Rendered] = {}
        self._rendering = {mode: threading.Lock() for mode in MODES}
        self._drawn = {mode: threading.Condition() for mode in MODES}
        self._watched: set[str] = set()

    def after(self, mode: str, seen_version: int, seconds: float) -> Rendered:
        """The latest screen, once it is newer than `seen_version` or the time is up.

        One caller watches the Table and draws, and the rest sleep until it has: they would only slow it down.
        """
        drawn = self._drawn[mode]
        with drawn:
            if self._box.table.snapshot.version != seen_version:
                is_watcher = False
            elif is_watcher := mode not in self._watched:
                self._watched.add(mode)
            else:
                drawn.wait(seconds)
        if not is_watcher:
            return self.latest(mode)
        try:
            self._box.table.wait_for_change(seen_version, seconds)
            return self.latest(mode)
        finally:
            with drawn:
                self._watched.remove(mode)
                drawn.notify_all()

    def latest(self, mode: str) -> Rendered:
        with self._rendering[mode]:
            view, rendered = self._box.table.snapshot, self._latest.get(mode)
            if rendered is None or rendered.version != view.version:
                rendered = self._latest[mode] = self._render(view, mode)
            return rendered

    def _render(self, view: Snapshot, mode: str) -> Rendered:
        name = f"{view.game.kind}/{view.game.phase}.html" if view.game else "lobby.html"
        names: dict[str, Any] = {}
        if mode == "tv" and view.game and not view.game_in_progress:
            with self._box.table.held() as evening:
                board = scores(evening)
            names |= {"board": board, "awards": awards(board)}
        html = draw(self._templates.get_template(name), view, mode, **names)
        sound = view.options.model_dump(include={"loudspeaker", "volume", "muted", "tempo"})
        update = {
            "html": html,
            "cue": view.cue and view.cue.as_json(),
            "moment": view.moment and view.moment.as_json(),
            "deadline_ms": view.deadline and to_ms(view.deadline.at),
            "sound": sound | {"box_has_speaker": view.status.has_speaker},
        }
        return Rendered(view.version, html, f"event: screen\ndata: {json.dumps(update)}\n\n".encode())
