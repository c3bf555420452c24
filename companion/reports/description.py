"""An evening as plain data, which is what an export holds."""

from dataclasses import fields
from typing import Any

from companion.games import RULES
from companion.reports.game_log import game_log
from companion.reports.scoreboard import Score, awards, scores
from companion.table.evening import Evening


def figure_names() -> list[str]:
    return [field.name for field in fields(Score) if field.name != "player"]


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
            {"player": score.player.id, "name": score.player.name} | {f: getattr(score, f) for f in figure_names()}
            for score in board
        ],
        "awards": [
            {"title": award.title, "reason": award.reason, "players": [player.id for player in award.players]}
            for award in awards(board)
        ],
        "games": games,
    }
