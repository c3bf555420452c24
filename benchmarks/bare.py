"""The baseline: Flask under waitress with the product's own settings, one page and one stream."""

import socket
import sys
import threading
import time
from collections.abc import Iterator

from flask import Flask, Response, request
from waitress.server import create_server

app = Flask(__name__)
changed = threading.Condition()
latest = b"data: {}\n\n"


@app.get("/")
def page() -> str:
    return "<p>Hello</p>"


@app.post("/publish")
def publish() -> str:
    """Sends the posted event to every stream, with the time in place of its NOW."""
    global latest
    event = request.get_data()
    with changed:
        latest = event.replace(b"NOW", b"%.3f" % (time.monotonic_ns() / 1e6))
        changed.notify_all()
    return ""


@app.get("/api/events")
def events() -> Response:
    def follow() -> Iterator[bytes]:
        seen = None
        while True:
            with changed:
                changed.wait_for(lambda seen=seen: latest is not seen)
                seen = latest
            yield seen

    return Response(follow(), mimetype="text/event-stream")


if __name__ == "__main__":
    sys.setswitchinterval(0.00025)
    listener = socket.create_server(("127.0.0.1", 0))
    server = create_server(app, sockets=[listener], threads=64, asyncore_use_poll=True, channel_request_lookahead=1)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/join/NONE", flush=True)
    server.run()
