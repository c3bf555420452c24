"""How a route reaches the referee of the app that it runs in."""

from flask import current_app

from companion.referee import Referee


def referee() -> Referee:
    found: Referee = current_app.extensions["referee"]
    return found
