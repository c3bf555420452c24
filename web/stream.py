"""Server-Sent Events: the whole screen on connecting, then the latest one after each change."""

import threading
from collections.abc import Callable, Iterator

from flask import Blueprint, Response, abort, current_app, request

from companion.app import Box
from companion.common.units import SECOND
from companion.table.events import PhoneConnected
from web.context import box
from web.renderer import MODES, Renderer

routes = Blueprint("stream", __name__)

# Each stream holds one of the server's threads, and some must be left for commands.
MAX_STREAMS = 48
PING_EVERY = 5 * SECOND
CHECK_SECONDS = 1.0


class Slots(threading.BoundedSemaphore):
    def __init__(self) -> None:
        super().__init__(MAX_STREAMS)


@routes.get("/api/events")
def events() -> Response:
    mode = request.args.get("mode", "phone")
    if mode not in MODES:
        abort(400, f"mode must be one of {', '.join(MODES)}.")
    has_gone = request.environ.get("waitress.client_disconnected", lambda: False)
    extensions, admitted_with = current_app.extensions, box().access.secrets
    the_box = box()
    the_box.table.handle(PhoneConnected())

    def is_wanted() -> bool:
        is_shut_out = the_box.access.secrets is not admitted_with
        return not (is_shut_out or the_box.stopping.is_set() or has_gone())

    body = _follow(the_box, extensions["renderer"], extensions["streams"], mode, is_wanted)
    return Response(body, mimetype="text/event-stream")


def _follow(box: Box, renderer: Renderer, slots: Slots, mode: str, is_wanted: Callable[[], bool]) -> Iterator[bytes]:
    if not slots.acquire(blocking=False):
        # An error status would end an EventSource for good. This way it polls until there is room.
        yield b"retry: 1000\n" + renderer.latest(mode).event
        return
    try:
        seen, spoke_at = 0, box.clock()
        while True:
            rendered = renderer.after(mode, seen, CHECK_SECONDS)
            # Asked after rendering, so that a screen with a new code never reaches a device it shuts out.
            if not is_wanted():
                return
            if rendered.version != seen:
                seen, spoke_at = rendered.version, box.clock()
                yield rendered.event
            elif box.clock() - spoke_at >= PING_EVERY:
                spoke_at = box.clock()
                yield b"event: ping\ndata: {}\n\n"
    finally:
        slots.release()
