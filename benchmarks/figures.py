"""What every benchmark reports with."""

import sys
from collections.abc import Sequence
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    product: str
    baseline: str = ""
    target: str = ""
    is_met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: ": met", False: ": **missed**", None: ""}[self.is_met]
        return f"| {self.what} | {self.product} | {self.baseline} | {self.target}{verdict} |"


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share / 100))] if values else float("nan")


def spread(milliseconds: Sequence[float]) -> str:
    return f"p50 {percentile(milliseconds, 50):.1f} ms, p99 {percentile(milliseconds, 99):.1f} ms"


def progress(text: str) -> None:
    print(f"  {text}", file=sys.stderr, flush=True)
