"""How a route reaches the box of the app that it runs in."""

from flask import current_app

from companion.app import Box


def box() -> Box:
    found: Box = current_app.extensions["box"]
    return found
