"""Evenings as JSON, and their scoreboards as CSV that a spreadsheet opens safely."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from companion.games import RULES
from companion.score.game_log import game_log
from companion.score.scoreboard import Score, awards, scores
from companion.table.evening import Evening

FIGURES = [field.name for field in fields(Score) if field.name != "player"]
_BYTE_ORDER_MARK = "\ufeff"


def describe(evening: Evening) -> dict[str, Any]:
    board = scores(evening)
    games = []
    for step in evening.games():
        context, game = evening.context(step.game_id), step.game
        void = RULES[game.kind].tally(game, context).void_contests
        games.append(
            {"id": step.game_id, "kind": game.kind, "phase": game.phase, "winners": list(game.winners)}
            | {"seats": RULES[game.kind].describe(game, context)["seats"], "log": game_log(evening, step)}
            | {"contests": [recorded.as_json(is_void=recorded.id in void) for recorded in context.contests]}
        )
    return {
        "evening": evening.number,
        "date": evening.opened,
        "players": [{"id": player.id, "name": player.name} for player in evening.roster],
        "scoreboard": [
            {"player": score.player.id, "name": score.player.name} | {f: getattr(score, f) for f in FIGURES}
            for score in board
        ],
        "awards": [
            {"title": award.title, "reason": award.reason, "players": [player.id for player in award.players]}
            for award in awards(board)
        ],
        "games": games,
    }


def as_json(described: Iterable[dict[str, Any]]) -> bytes:
    return json.dumps({"evenings": list(described)}, ensure_ascii=False, indent=1).encode() + b"\n"


def as_csv(described: Iterable[dict[str, Any]]) -> bytes:
    out = io.StringIO()
    # Quoted text stays in one cell in a spreadsheet that splits on semicolons too.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["evening", "date", "name", *FIGURES])
    for evening in described:
        for row in evening["scoreboard"]:
            writer.writerow([evening["evening"], evening["date"], _inert(row["name"]), *map(row.get, FIGURES)])
    # Without the mark, Excel reads accents in the local code page.
    return (_BYTE_ORDER_MARK + out.getvalue()).encode()


def _inert(text: str) -> str:
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) not in ("Cf", "Zs"))
    return f"'{text}" if next(visible, "") in ("=", "+", "-", "@") else text


FORMATS = {"csv": as_csv, "json": as_json}
