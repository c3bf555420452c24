"""Whether a long game or a long evening costs more than a short one."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from statistics import median
from typing import Any

from benchmarks.figures import Row, progress
from benchmarks.footprint import seconds_to_first_page
from benchmarks.rig import drain, listening_phones, megabytes, rat_hiders_for_ever, scratch
from tests.party import Party
from tests.server import Server

SAMPLE = 100


def coach_for_ever() -> Iterator[dict[str, Any]]:
    """Each of six players takes a pile of six in turn, so nobody ever wins."""
    yield {"kind": "start_game", "game": "ratslap", "coach": True}
    while True:
        for player in range(1, 7):
            yield from [{"kind": "play_card", "cheese": 0}] * 6
            yield {"kind": "take_pile", "player": player}


def compare(what: str, script: Any, late: int) -> Row:
    """The two servers take turns, so that the machine's moods fall on both."""
    with scratch() as young, scratch() as old:
        scripts = script(), script()
        for folder, commands, count in zip((young, old), scripts, (100, late), strict=True):
            with closing(Party(folder)) as party:
                party.seats(6)
                for number, command in enumerate(islice(commands, count - SAMPLE // 2)):
                    party.do(**command, id=str(number))
                party.let_the_disk_catch_up()
        costs: tuple[list[float], list[float]] = [], []
        with Server(young) as a, Server(old) as b, listening_phones(a) as watching_a, listening_phones(b) as watching_b:
            for _ in range(SAMPLE):
                for server, phones, commands, cost in zip(
                    (a, b), (watching_a, watching_b), scripts, costs, strict=True
                ):
                    began = time.monotonic()
                    assert server.do(**next(commands))["saved"]
                    cost.append(1000 * (time.monotonic() - began))
                    drain(phones, 0.01)
    usual, eventual = map(median, costs)
    ratio = eventual / usual
    return Row(what, f"{eventual:.1f} ms", f"the 100th: {usual:.1f} ms", f"within 1.5× ({ratio:.2f}×)", ratio <= 1.5)


def peak_megabytes(server: Server, commands: Iterable[dict[str, Any]]) -> float:
    """With twelve phones connected throughout, and a look at the scoreboard and an export at the end."""
    with listening_phones(server) as phones:
        for number, command in enumerate(commands):
            server.do(**command, id=f"{server.process.pid} {number}")
            drain(phones, 0.0002)
        for path in ("/sheets/scores", "/api/export.json"):
            assert server.fetch(path)[0] == 200
        return megabytes(server, at_peak=True)


def measure() -> Iterator[Row]:
    progress("a game of 8,000 commands")
    yield compare("the 8,000th command of a game", coach_for_ever, 8_000)
    progress("an evening of 20,000")
    yield compare("the 20,000th command of an evening", rat_hiders_for_ever, 20_000)
    progress("playing 20,000 commands to twelve phones")
    with scratch() as short, scratch() as long:
        peaks = []
        for folder, count in ((short, 200), (long, 20_000)):
            with Server(folder) as server:
                server.plays("ratslap", 6)
                peaks.append(peak_megabytes(server, islice(rat_hiders_for_ever(), count)))
        with Server(long) as server:
            peaks.append(peak_megabytes(server, islice(rat_hiders_for_ever(), 200)))
        starts = [[seconds_to_first_page(partial(Server, folder)) for folder in (short, long)] for _ in range(7)]
    for what, peak in (
        ("peak memory over 20,000 commands, 12 phones", peaks[1]),
        ("the same after a restart", peaks[2]),
    ):
        yield Row(what, f"{peak:.0f} MB", f"over 200: {peaks[0]:.0f} MB", "70 MB", peak <= 70)
    usual, eventual = (median(times) for times in zip(*starts, strict=True))
    yield Row("restart after 20,000 commands", f"{eventual:.2f} s", f"after 200: {usual:.2f} s")
