"""The pages, and the sheets that open over them."""

from typing import Any

from flask import Blueprint, abort, current_app, render_template, request
from jinja2 import TemplateNotFound

from companion.common.errors import Refusal
from companion.reports.game_log import game_log, summaries
from companion.reports.scoreboard import awards, scores
from companion.table.evening import Evening
from web.context import box
from web.markup import draw

routes = Blueprint("pages", __name__)


@routes.get("/", defaults={"mode": "phone"})
@routes.get("/<any(tv, pads):mode>")
def page(mode: str) -> str:
    return render_template("page.html", mode=mode, screen=current_app.extensions["screens"].latest(mode).html)


@routes.get("/card")
def card() -> str:
    return render_template("card.html", link=box().link, hotspot=box().hardware.hotspot())


@routes.get("/sheets/<name>", defaults={"game": None})
@routes.get("/sheets/<game>/<name>")
def sheet(game: str | None, name: str) -> str:
    view = box().table.snapshot
    if game and (view.game is None or view.game.kind != game):
        raise Refusal("That game is no longer being played.")
    names: dict[str, Any] = {"args": request.args, "box": box().hardware}
    if "player" in request.args:
        names["player"] = view.roster[request.args.get("player", 0, type=int)]
    if name in ("scores", "log"):
        names |= _look_back(request.args.get("evening", view.evening, type=int))
    if name == "evenings":
        names["earlier"] = [box().journal.archive.heading(n) for n in box().table.earlier_evenings()]
    try:
        template = current_app.jinja_env.get_template(f"{game or ''}/sheets/{name}.html".lstrip("/"))
    except (TemplateNotFound, OSError):
        abort(404)
    return draw(template, view, "phone", **names)


def _look_back(number: int) -> dict[str, Any]:
    wanted = request.args.get("game", type=int)

    def gather(evening: Evening) -> dict[str, Any]:
        board = scores(evening)
        log = next((game_log(evening, step) for step in evening.games() if step.game_id == wanted), [])
        about = {"number": number, "opened": evening.opened, "roster": evening.roster, "log": log}
        return about | {"board": board, "awards": awards(board), "games": summaries(evening)}

    return box().read_evening(number, gather)
