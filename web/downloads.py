"""Files to keep: the trace, exports and the backup."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from flask import Blueprint, Response, request

from companion.common.errors import Malformed, Refusal
from companion.reports.description import describe
from companion.reports.export import FORMATS
from web.context import box

routes = Blueprint("downloads", __name__, url_prefix="/api")

_TYPES = {"csv": "text/csv", "json": "application/json", "db": "application/vnd.sqlite3"}


def _attachment(content: bytes | str | Iterator[bytes], name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="rat-referee-{name}"'}
    return Response(content, mimetype=_TYPES[name.rpartition(".")[2]], headers=headers)


@routes.get("/trace.csv")
def trace() -> Response:
    return _attachment(box().trace(), "trace.csv")


@routes.get("/export.<any(csv, json):kind>")
def export(kind: str) -> Response:
    only = request.args.get("evening", type=int)
    if only is None and "evening" in request.args:
        raise Malformed("evening must be a number.")
    snapshot = box().table.snapshot
    every = [*snapshot.earlier_evenings, snapshot.history.number]
    content = FORMATS[kind](describe(box().history(n)) for n in (every if only is None else [only]))
    return _attachment(content, f"scores.{kind}" if only is None else f"evening-{only}.{kind}")


@routes.get("/backup.db")
def backup() -> Response:
    try:
        scratch = tempfile.TemporaryDirectory()
    except OSError as error:
        raise Refusal(f"There is nowhere to put the backup together ({error.strerror}).") from None
    copy = Path(scratch.name) / "backup.db"
    try:
        box().journal.archive.copy_to(copy)
    except Refusal:
        scratch.cleanup()
        raise
    response = _attachment(_blocks(copy), "backup.db")
    response.content_length = copy.stat().st_size
    response.call_on_close(scratch.cleanup)
    return response


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(lambda: file.read(65_536), b"")
