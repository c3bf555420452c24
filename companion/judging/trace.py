"""Traces: raw edges as CSV, written by the box and read back in whatever state a spreadsheet left them."""

import codecs
import csv
import io
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from companion.common.errors import Malformed, first_fault
from companion.common.units import MS
from companion.judging.contest import Contest
from companion.judging.edges import BUTTONS, Edge, Mark
from companion.judging.judge import Judge, Verdict
from companion.judging.thresholds import Thresholds

COLUMNS = ("time_ms", "button", "contact")
MAX_ROWS = 3_000_000
MAX_BYTES = 200_000_000
MAX_LINE = 1_000
HEADER_WITHIN_LINES = 20
MAX_TIME_MS = 4 * 10**12

_TIME = re.compile(r"[+-]?(\d{1,20}[.,]?\d{0,30}|[.,]\d{1,30})(e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_BUTTON_NAMES = {f"{n}{zeros}": n for n in BUTTONS for zeros in ("", ".0", ",0", ".00", ",00")}
_CONTACTS = {"closed": 1, "open": 0}
_MARKS = {str(mark.name).lower(): mark for mark in Mark}


def write_trace(edges: Sequence[Edge], timing: Thresholds) -> str:
    """The `note` column appears only when a replay needs it: for marks, or thresholds of the table's own."""
    notes = [[name for name, mark in _MARKS.items() if mark in edge.marks] for edge in edges]
    if edges:
        notes[0] += [f"{key}={value}" for key, value in timing.model_dump(exclude_defaults=True).items()]
    width = 4 if any(notes) else 3
    origin = min((edge.at for edge in edges), default=0)
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow((*COLUMNS, "note")[:width])
    for edge, note in zip(edges, notes, strict=True):
        whole, fraction = divmod(edge.at - origin, MS)
        contact = "closed" if edge.closed else "open"
        writer.writerow((f"{whole}.{fraction:06}", edge.button, contact, " ".join(note))[:width])
    return out.getvalue()


@dataclass
class Trace:
    """Held in arrays, because millions of tuples would not fit on a small Pi."""

    times: "array[int]" = field(default_factory=lambda: array("q"))
    details: "array[int]" = field(default_factory=lambda: array("H"))
    thresholds: dict[str, float] = field(default_factory=dict)

    def edges(self) -> Iterator[Edge]:
        """In order of their stamps."""
        order: Sequence[int] = range(len(self.times))
        if any(later < earlier for earlier, later in pairwise(self.times)):
            order = array("I", sorted(order, key=self.times.__getitem__))
        marks = [Mark(bits) for bits in range(sum(Mark) + 1)]
        for index in order:
            detail = self.details[index]
            yield Edge(self.times[index], detail >> 1 & 15, bool(detail & 1), marks[detail >> 5])

    def contests(self, timing: Thresholds | None = None) -> Iterator[Contest]:
        """Judge it by the thresholds that it was recorded with, except those that `timing` sets."""
        overrides = timing.model_dump(exclude_unset=True) if timing else {}
        standing: Verdict | None = None
        for verdict in self._verdicts(Judge(Thresholds().model_copy(update=self.thresholds | overrides))):
            if standing and standing.serial != verdict.serial:
                yield standing.contest
            standing = verdict
        if standing:
            yield standing.contest

    def _verdicts(self, judge: Judge) -> Iterator[Verdict]:
        for edge in self.edges():
            judge.feed(edge)
            if results := judge.take():
                yield from (result for result in results if isinstance(result, Verdict))
        judge.finish()
        yield from (result for result in judge.take() if isinstance(result, Verdict))


def read_trace(path: Path) -> Trace:
    try:
        with path.open("rb") as file:
            if path.is_file():
                _refuse_if_huge(file)
            wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            with io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", errors="replace") as text:
                return _parse(_lines(text))
    except OSError as error:
        raise Malformed(f"Cannot read {path}: {error.strerror}. Check the name and try again.") from None
    except Malformed as error:
        raise Malformed(f"{path}: {error}") from None


def _refuse_if_huge(file: BinaryIO) -> None:
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise Malformed(f"a trace may be at most {MAX_BYTES // 10**6} MB; split it at a pause in play.")
    file.seek(0)
    _check_length(sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"")))
    file.seek(0)


def _check_length(lines: int) -> None:
    if lines > MAX_ROWS + 1:
        raise Malformed(f"a trace may have at most {MAX_ROWS:,} rows; split it at a pause in play.")


def _lines(text: io.TextIOBase) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), start=1):
        if len(line) > MAX_LINE:
            raise Malformed(f"line {number} is over {MAX_LINE:,} characters long; save the trace as CSV.")
        _check_length(number)
        yield number, line


def _cells(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    return [cell.strip() for cell in line.split(delimiter)]


def _find_header(lines: Iterator[tuple[int, str]]) -> tuple[str, list[str]]:
    for number, line in lines:
        for delimiter in ",;\t|":
            names = [re.sub(r"[ -]", "_", cell) for cell in _cells(line.lower(), delimiter)]
            if all(names.count(column) == 1 for column in COLUMNS):
                return delimiter, names
        if number >= HEADER_WITHIN_LINES:
            break
    raise Malformed(f"line 1 should be the header {','.join(COLUMNS)}; add it, or save the trace as CSV.")


def _parse(lines: Iterator[tuple[int, str]]) -> Trace:
    delimiter, names = _find_header(lines)
    time_at, button_at, contact_at = (names.index(column) for column in COLUMNS)
    needed = max(time_at, button_at, contact_at) + 1
    note_at = names.index("note") if "note" in names else MAX_LINE
    trace, decimals = Trace(), _DecimalMark(delimiter)
    for number, line in lines:
        cells = _cells(line.lower(), delimiter)
        # A comment needs its space, because a spreadsheet's #VALUE! is a lost edge.
        if not any(cells) or line.startswith("# ") or cells == names:
            continue
        try:
            if len(cells) < needed or any(cells[len(names) :]):
                raise ValueError(f"it has {len(cells)} columns, but the header has {len(names)}")
            trace.times.append(decimals.nanoseconds(cells[time_at], number))
            marks = _read_note(cells[note_at], trace) if note_at < len(cells) and cells[note_at] else 0
            trace.details.append(marks << 5 | _button(cells[button_at]) << 1 | _contact(cells[contact_at]))
        except ValueError as error:
            raise Malformed(f"line {number}: {error}; correct or delete that line.") from None
    decimals.check()
    return trace


class _DecimalMark:
    """Reads times, and refuses a file in which a comma might be a thousands separator."""

    def __init__(self, delimiter: str) -> None:
        # Spreadsheets switch to semicolons exactly where the comma is the decimal mark.
        self._comma_is_decimal = delimiter == ";"
        self._first_with: dict[str, tuple[int, str]] = {}

    def nanoseconds(self, text: str, line: int) -> int:
        if not _TIME.fullmatch(text):
            raise ValueError(f"time_ms is {text[:30]!r}, not a plain number such as 1234.5")
        if "," in text:
            self._first_with.setdefault(",", (line, text))
            self._comma_is_decimal |= not _MAYBE_THOUSANDS.fullmatch(text)
        elif "." in text:
            self._first_with.setdefault(".", (line, text))
        milliseconds = Decimal(text.replace(",", "."))
        if abs(milliseconds) > MAX_TIME_MS:
            raise ValueError(f"time_ms is {text[:30]}, too large to be milliseconds")
        return round(milliseconds * MS)

    def check(self) -> None:
        if "," in self._first_with and ("." in self._first_with or not self._comma_is_decimal):
            line, text = max(self._first_with.values())
            raise Malformed(
                f"line {line}: {text!r} may hold a thousands separator; "
                "save the times with one kind of decimal mark and no grouping."
            )


def _button(text: str) -> int:
    if (button := _BUTTON_NAMES.get(text.lstrip("0"))) is None:
        raise ValueError(f"button is {text[:30]!r}, not a number from 1 to 10")
    return button


def _contact(text: str) -> int:
    if (contact := _CONTACTS.get(text)) is None:
        raise ValueError(f"contact is {text[:30]!r}, not closed or open")
    return contact


def _read_note(note: str, trace: Trace) -> int:
    """Returns the marks, and keeps any thresholds. A note with other words in it is somebody's remark."""
    words = [word.partition("=") for word in note.split()]
    if not all(key in Thresholds.model_fields if equals else key in _MARKS for key, equals, _ in words):
        return 0
    if settings := {key: float(value) for key, equals, value in words if equals}:
        trace.thresholds |= settings
        try:
            Thresholds(**trace.thresholds)
        except ValidationError as error:
            raise ValueError(first_fault(error).rstrip(".")) from None
    return sum({_MARKS[key] for key, equals, _ in words if not equals})
