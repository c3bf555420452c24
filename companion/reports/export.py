"""Evenings as JSON, and their scoreboards as CSV that a spreadsheet opens safely.

Both are made in small pieces, so memory does not grow with history.
"""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from companion.reports.description import describe_games, describe_scores, figure_names
from companion.table.history import History

_BYTE_ORDER_MARK = "\ufeff"


def as_json(evenings: Iterable[History]) -> Iterator[bytes]:
    described = (describe_scores(evening) | {"games": describe_games(evening)} for evening in evenings)
    yield from (text.encode() for text in _json({"evenings": described}, "\n"))
    yield b"\n"


def _json(value: object, newline: str) -> Iterator[str]:
    """JSON in pieces. An iterator is a list with an item on each line, and is not read ahead."""
    inner = f"{newline} "
    if isinstance(value, Iterator):
        yield "["
        for index, item in enumerate(value):
            yield f",{inner}" if index else inner
            yield from _json(item, inner)
        yield f"{newline}]"
    elif isinstance(value, dict) and any(isinstance(item, Iterator) for item in value.values()):
        for index, (key, item) in enumerate(value.items()):
            yield f"{',' if index else '{'}{inner}{json.dumps(key)}: "
            yield from _json(item, inner)
        yield f"{newline}}}"
    else:
        yield json.dumps(value, ensure_ascii=False)


def as_csv(evenings: Iterable[History]) -> Iterator[bytes]:
    figures = figure_names()
    # Without the mark, Excel reads accents in the local code page.
    yield _BYTE_ORDER_MARK.encode() + _csv_rows([["evening", "date", "name", *figures]])
    for evening in map(describe_scores, evenings):
        about = [evening["evening"], evening["date"]]
        yield _csv_rows([*about, _inert(row["name"]), *map(row.get, figures)] for row in evening["scoreboard"])


def _csv_rows(rows: Iterable[list[Any]]) -> bytes:
    # Quoted text stays in one cell in a spreadsheet that splits on semicolons too.
    csv.writer(out := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return out.getvalue().encode()


def _inert(text: str) -> str:
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) not in ("Cf", "Zs"))
    return f"'{text}" if next(visible, "") in ("=", "+", "-", "@") else text


FORMATS = {"csv": as_csv, "json": as_json}
