"""From a verdict to the last byte of its screen on each of twelve event streams."""

import json
import re
import selectors
import time
from collections.abc import Callable, Iterator
from contextlib import closing

from benchmarks.figures import Row, percentile, progress, spread
from benchmarks.rig import PHONES, bare_server, drain, listening_phones, scratch
from tests.server import Server

VERDICTS = 1000


def delays(phones: selectors.BaseSelector, cause: Callable[[], None]) -> tuple[list[float], bytes]:
    """Both servers stamp the event on the monotonic clock, which this process shares."""
    cause()
    received: dict[int, bytes] = {}
    arrivals: list[tuple[float, bytes]] = []
    while len(arrivals) < PHONES:
        for key, _ in phones.select():
            received[key.fd] = so_far = received.get(key.fd, b"") + key.fileobj.recv(1 << 20)
            if so_far.endswith(b"\n\n\r\n") and b'"at_ms"' in so_far:
                arrivals.append((time.monotonic_ns() / 1e6, so_far))
    event = re.findall(rb"event: screen\n.*\n\n", arrivals[0][1])[-1]
    stamp = float(re.findall(rb'"at_ms": ?([\d.]+)', event)[0])
    return [at - stamp for at, _ in arrivals], event


def measure() -> Iterator[Row]:
    ours: list[float] = []
    theirs: list[float] = []
    with (
        scratch() as folder,
        Server(folder) as product,
        bare_server() as bare,
        listening_phones(product) as product_phones,
        listening_phones(bare) as bare_phones,
        closing(product.connect()) as to_product,
        closing(bare.connect()) as to_bare,
    ):
        product.plays("ratslap", 6)
        drain(product_phones, 1)
        drain(bare_phones, 0.1)
        admitted = {"Authorization": f"Bearer {product.code}"}
        for number in range(VERDICTS):
            at = 3000 * (number + 1)
            slap = {"device": "d", "presses": [{"button": number % 6 + 1, "at_ms": at}], "until_ms": at + 100}
            taken, event = delays(
                product_phones, lambda slap=slap: to_product.request("POST", "/api/keys", json.dumps(slap), admitted)
            )
            ours += taken
            to_product.getresponse().read()
            drain(product_phones, 0.01)
            same_bytes = re.sub(rb'("at_ms": ?)[\d.]+', rb"\1NOW", event)
            theirs += delays(bare_phones, lambda body=same_bytes: to_bare.request("POST", "/publish", body))[0]
            to_bare.getresponse().read()
            drain(bare_phones, 0.01)
            if number % 250 == 0:
                progress(f"verdict {number} of {VERDICTS}")
    ratio = percentile(ours, 99) / percentile(theirs, 99)
    what = f"verdict to 12 event streams ({len(event) / 1000:.1f} kB)"
    yield Row(what, spread(ours), f"bare waitress: {spread(theirs)}", f"p99 within 2× ({ratio:.1f}×)", ratio <= 2)
