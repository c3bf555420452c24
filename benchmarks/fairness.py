"""Wrong verdicts, margin error and press to lamp on the real kernel, beside the usual ways to read a button."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.contests import GAPS_MS, PRODUCT, Trial
from benchmarks.figures import Row, percentile, progress, spread
from benchmarks.plot import plot
from benchmarks.rig import scratch
from benchmarks.usual_ways import WAYS
from tests.kernel.machine import ROOT, boot

DEAD_HEAT_MS = 1
# A true gap this near the threshold may fairly be called either way.
ERROR_ALLOWED_MS = 0.02
# In real time, the emulated write that presses a button takes about this long.
MARGINAL_MS = 0.1
DEBOUNCED = "Button(bounce_time=0.01)"


def run_in_guest(out: Path, is_exact: bool, way: str, count: int) -> dict[str, Any]:
    flags = ["--exact"] if is_exact else []
    with boot("-m", "benchmarks.contests", way, count, flags=flags, out=out, minutes=120) as guest:
        for line in guest.stdout:
            progress(f"{way}: {line.rstrip()}")
    return json.loads((out / f"{way}.json").read_text())


def is_missed(trial: Trial) -> bool:
    return trial.get("measured_gap") is None


def names_the_loser(trial: Trial) -> bool:
    return trial.get("named") == trial["buttons"][1]


def is_wrong(trial: Trial, way: str) -> bool:
    """The baselines know no dead heat, so they are held only to the order."""
    if is_missed(trial):
        return False
    if names_the_loser(trial) or way != PRODUCT or abs(trial["true_gap"] - DEAD_HEAT_MS) < ERROR_ALLOWED_MS:
        return names_the_loser(trial)
    return (trial["named"] is None) != (trial["true_gap"] < DEAD_HEAT_MS)


def margin_error(trials: list[Trial]) -> float:
    return percentile([abs(t["measured_gap"] - t["true_gap"]) for t in trials if not is_missed(t)], 99)


def delays(trials: list[Trial]) -> list[float]:
    return [(trial["answered"] - trial["at"]) / 1e6 for trial in trials if trial.get("answered")]


def tally(trials: list[Trial], way: str) -> str:
    wrong, missed = sum(is_wrong(trial, way) for trial in trials), sum(map(is_missed, trials))
    return f"{wrong} wrong, {missed} missed of {len(trials):,}; margin error p99 {margin_error(trials):.3f} ms"


def measure(contests: int, *, is_exact: bool) -> Iterator[Row]:
    counts = {PRODUCT: contests} | dict.fromkeys(WAYS, contests // 8) if is_exact else {PRODUCT: contests // 4}
    counts.setdefault(DEBOUNCED, contests // 8)
    # An instruction-counted clock does not care what else the host is doing.
    with scratch() as out, ThreadPoolExecutor(2 if is_exact else 1) as guests:
        results = dict(
            zip(counts, guests.map(partial(run_in_guest, out, is_exact), counts, counts.values()), strict=True)
        )
    trials = {way: result["trials"] for way, result in results.items()}
    yield from _exact_rows(trials, results[PRODUCT]["megabytes"]) if is_exact else _real_time_rows(trials)


def _exact_rows(trials: dict[str, list[Trial]], megabytes: float) -> Iterator[Row]:
    ours = trials[PRODUCT]
    unsure = sum(bool(trial.get("untrusted")) for trial in ours)
    is_fair = not any(is_wrong(t, PRODUCT) or is_missed(t) for t in ours) and margin_error(ours) <= ERROR_ALLOWED_MS
    baselines = "<br>".join(f"`{way}`: {tally(trials[way], way)}" for way in WAYS)
    summary = f"{tally(ours, PRODUCT)}; {unsure} marked untrusted"
    yield Row(
        "bouncing contests, exact clock", summary, baselines, "none wrong or missed, 0.02 ms", is_fair and not unsure
    )
    lamp, callback = delays(ours), delays(trials[DEBOUNCED])
    is_sooner = all(percentile(lamp, share) < percentile(callback, share) for share in (50, 99))
    yield Row(
        "press to lamp, in that run", spread(lamp), f"`{DEBOUNCED}` callback: {spread(callback)}", "sooner", is_sooner
    )
    yield Row("memory after that run, with GPIO", f"{megabytes:.0f} MB", "", "70 MB", megabytes <= 70)
    rates = {
        way: [
            100 * sum(is_wrong(t, way) or is_missed(t) for t in runs if t["gap"] == gap) * len(GAPS_MS) / len(runs)
            for gap in GAPS_MS
        ]
        for way, runs in trials.items()
    }
    (ROOT / "docs" / "pictures" / "wrong-verdicts.svg").write_text(plot(GAPS_MS, rates))


def _real_time_rows(trials: dict[str, list[Trial]]) -> Iterator[Row]:
    ours = trials[PRODUCT]
    yield Row(
        "bouncing contests, two CPUs in real time",
        tally(ours, PRODUCT),
        f"`{DEBOUNCED}`: {tally(trials[DEBOUNCED], DEBOUNCED)}",
    )
    flagged, confident = ([t for t in ours if bool(t.get("untrusted")) == wanted] for wanted in (True, False))
    groups = {
        "marked untrusted": flagged,
        "announced, the host having paused the finger in mid-bounce": [t for t in confident if t["paused"]],
        "announced, with no such pause": [t for t in confident if not t["paused"]],
    }
    for what, group in groups.items():
        wrong = [trial for trial in group if is_wrong(trial, PRODUCT)]
        losers = sum(map(names_the_loser, wrong))
        marginal = sum(abs(t["true_gap"] - DEAD_HEAT_MS) < MARGINAL_MS and not names_the_loser(t) for t in wrong)
        kinds = f"{losers} named the later button, {marginal} were within {MARGINAL_MS} ms of the dead heat's limit"
        yield Row(f"of those, {what}", f"{len(group)}, with {len(wrong)} wrong: {kinds}")
