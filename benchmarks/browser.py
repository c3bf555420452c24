"""In Chromium: the first load, verdict to paint, and how far apart two screens light a chant."""

import time
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.figures import Row, percentile, spread
from benchmarks.rig import scratch, slap_on_keys
from tests.browser import phones
from tests.server import Server

# Notes, on the date of the machine that both browsers run on, when each change has been painted.
WATCH = """(selector) => {
  window.painted = new Map();
  new MutationObserver(() => {
    const element = document.querySelector(selector);
    const key = element && (element.dataset.beat ?? element.id);
    if (!key || painted.has(key)) return;
    painted.set(key, NaN);
    const note = () => setTimeout(() => painted.set(key, performance.timeOrigin + performance.now()));
    // A chant's word is lit inside a frame already.
    element.dataset.beat ? note() : requestAnimationFrame(note);
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


def measure() -> Iterator[Row]:
    with scratch() as folder, Server(folder) as server, sync_playwright() as playwright:
        server.plays("ratslap", 6)
        one = phones.Phone(phones.launch(playwright), server.port, server.code)
        size = phones.bytes_loaded(one) / 1000
        yield Row("first load, without sound", f"{size:.0f} kB", "", "150 kB", size <= 150)

        one.page.evaluate(WATCH, ".hero")
        sent = []
        for number in range(100):
            sent.append(time.time() * 1000)
            slap_on_keys(server, number)
            one.page.wait_for_timeout(350)
        painted = one.page.evaluate("[...painted.values()]")
        yield Row("key presses sent to verdict painted", spread([b - a for a, b in zip(sent, painted, strict=True)]))

        other = phones.Phone(phones.launch(playwright), server.port, server.code, script=phones.AN_HOUR_AHEAD)
        skews = []
        for _ in range(4):
            for phone in (one, other):
                phone.visit("/")
                phone.page.evaluate(WATCH, "[data-local-lit=now]")
            one.page.wait_for_timeout(500)
            server.do("start_chant", chant="ratcusation")
            one.page.wait_for_timeout(7000)
            here, there = (dict(phone.page.evaluate("[...painted]")) for phone in (one, other))
            skews += [abs(here[beat] - there[beat]) for beat in here]
        what = f"chant skew between two browsers an hour apart ({len(skews)} words)"
        yield Row(what, spread(skews), "", "30 ms", percentile(skews, 99) < 30)
