"""Evenings as JSON, and their scoreboards as CSV that a spreadsheet opens safely.

Both are made one evening at a time, so memory does not grow with history.
"""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from companion.reports.description import figure_names

_BYTE_ORDER_MARK = "\ufeff"


def as_json(described: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    yield b'{\n "evenings": ['
    for index, evening in enumerate(described):
        text = json.dumps(evening, ensure_ascii=False, indent=1)
        yield f"{',' if index else ''}\n{text}".replace("\n", "\n  ").encode()
    yield b"\n ]\n}\n"


def as_csv(described: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    figures = figure_names()
    # Without the mark, Excel reads accents in the local code page.
    yield _BYTE_ORDER_MARK.encode() + _csv_rows([["evening", "date", "name", *figures]])
    for evening in described:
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
