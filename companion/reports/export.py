"""Evenings as JSON, and their scoreboards as CSV that a spreadsheet opens safely."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable
from typing import Any

from companion.reports.description import figure_names

_BYTE_ORDER_MARK = "\ufeff"


def as_json(described: Iterable[dict[str, Any]]) -> bytes:
    return json.dumps({"evenings": list(described)}, ensure_ascii=False, indent=1).encode() + b"\n"


def as_csv(described: Iterable[dict[str, Any]]) -> bytes:
    out, figures = io.StringIO(), figure_names()
    # Quoted text stays in one cell in a spreadsheet that splits on semicolons too.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["evening", "date", "name", *figures])
    for evening in described:
        for row in evening["scoreboard"]:
            writer.writerow([evening["evening"], evening["date"], _inert(row["name"]), *map(row.get, figures)])
    # Without the mark, Excel reads accents in the local code page.
    return (_BYTE_ORDER_MARK + out.getvalue()).encode()


def _inert(text: str) -> str:
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) not in ("Cf", "Zs"))
    return f"'{text}" if next(visible, "") in ("=", "+", "-", "@") else text


FORMATS = {"csv": as_csv, "json": as_json}
