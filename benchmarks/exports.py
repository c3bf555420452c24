"""What exporting years of evenings costs in memory, and what it costs a game that is being played meanwhile."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from itertools import count

from benchmarks.figures import Row, percentile, progress, spread
from benchmarks.rig import drain, listening_phones, megabytes, scratch, store_evenings
from benchmarks.streams import delays
from tests.server import Server

ROUNDS = 10
VERDICTS_A_ROUND = 50
SECONDS_BETWEEN_VERDICTS = 0.08
# In a process of its own, so that reading it does not hold up the phones' stopwatch.
DOWNLOAD = """
import http.client, sys
connection = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
connection.request("GET", "/api/export.json", headers={"Authorization": "Bearer " + sys.argv[2]})
response = connection.getresponse()
print(response.status, flush=True)
print(sum(map(len, iter(lambda: response.read(65536), b""))))
"""


@contextmanager
def downloading(server: Server) -> Iterator["subprocess.Popen[str]"]:
    command = [sys.executable, "-c", DOWNLOAD, str(server.port), server.code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as download:
        assert download.stdout.readline() == "200\n"
        try:
            yield download
        finally:
            download.kill()


def memory(server: Server, evenings: int) -> Row:
    with listening_phones(server) as phones:
        drain(phones, 1)
        before, began = megabytes(server, at_peak=True), time.monotonic()
        with downloading(server) as download:
            size, seconds = int(download.stdout.readline()), time.monotonic() - began
        peak = megabytes(server, at_peak=True)
    what = f"peak memory exporting {evenings:,} evenings ({size / 1e6:.0f} MB in {seconds:.0f} s), 12 phones"
    return Row(what, f"{peak:.0f} MB", f"before it: {before:.0f} MB", "70 MB", peak <= 70)


def verdicts(server: Server) -> Row:
    """Rounds with an export and without take turns, so that the machine's moods fall on both."""
    quiet: list[float] = []
    busy: list[float] = []
    numbers, admitted = count(1), {"Authorization": f"Bearer {server.code}"}
    with listening_phones(server) as phones, closing(server.connect()) as line:

        def slap() -> None:
            at = 3000 * (number := next(numbers))
            batch = {"device": "d", "presses": [{"button": number % 6 + 1, "at_ms": at}], "until_ms": at + 100}
            line.request("POST", "/api/keys", json.dumps(batch), admitted)

        for taken in (quiet, busy) * ROUNDS:
            with downloading(server) if taken is busy else nullcontext() as download:
                drain(phones, 0.5)
                for _ in range(VERDICTS_A_ROUND):
                    taken.extend(delays(phones, slap)[0])
                    line.getresponse().read()
                    drain(phones, SECONDS_BETWEEN_VERDICTS)
                assert not download or download.poll() is None, "The export ended before the round did."
    ratio = percentile(busy, 99) / percentile(quiet, 99)
    what = "verdict to 12 event streams during an export"
    return Row(what, spread(busy), f"without one: {spread(quiet)}", f"p99 within 2× ({ratio:.1f}×)", ratio <= 2)


def measure() -> Iterator[Row]:
    for evenings in (100, 1000):
        progress(f"{evenings:,} evenings")
        with scratch() as folder:
            store_evenings(folder, evenings)
            with Server(folder) as server:
                yield memory(server, evenings)
                if evenings == 1000:
                    yield verdicts(server)
