"""Chromium as a phone on the party's Wi-Fi: plain HTTP, under a name that is not localhost."""

import os
import shutil
import threading
from contextlib import contextmanager

from waitress import wasyncore

from web.app import create_app
from web.server import listen, make_server

PHONE, TALL_PHONE, LANDSCAPE, TV = (360, 640), (390, 844), (640, 360), (1280, 720)


def find_chromium():
    return os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


def launch(playwright):
    return playwright.chromium.launch(
        executable_path=find_chromium(),
        args=["--host-resolver-rules=MAP pi.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"],
        ignore_default_args=["--disable-back-forward-cache"],
    )


@contextmanager
def serving(party):
    """Serve a party from this process. Gives the port."""
    with listen("127.0.0.1", 0) as listener:
        server = make_server(create_app(party.box), listener)
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            party.box.hang_up()
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
            thread.join()


class Phone:
    def __init__(self, browser, port, code, size=PHONE, script="", **options):
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, has_touch=True, **options)
        self.context.set_default_timeout(15_000)
        self.context.add_init_script(UNHURRIED + script)
        self.origin = f"http://pi.test:{port}"
        self.page = self.context.new_page()
        self.taps = 0
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))
        self.page.on("request", lambda request: request.url.startswith(self.origin) or self.faults.append(request.url))
        self.page.on("response", lambda response: response.status < 500 or self.faults.append(response.url))
        if code:
            self.visit(f"/join/{code}")
            assert not self.page.evaluate("isSecureContext")

    def visit(self, path):
        with self.page.expect_response("**/api/clock"):
            self.page.goto(self.origin + path)

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        is_in_sheet = self.page.evaluate("Boolean(document.querySelector('dialog[open]'))")
        return self["#sheet" if is_in_sheet else "#screen"].get_by_role("button", name=name).first

    def tap(self, target):
        """One deliberate tap: by a button's name, or by a selector that starts with #.

        A script is quick enough to look like a double tap, so the taps are stamped a second apart.
        """
        element = self[target] if target.startswith("#") else self.button(target)
        element.tap(trial=True)
        self.taps += 1
        self.page.evaluate("seconds => { window.pause = seconds }", self.taps)
        element.tap()

    def tap_in_turn(self, *targets):
        for target in targets:
            self.tap(target)


UNHURRIED = """
const stamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
const stamps = new WeakMap();
Object.defineProperty(Event.prototype, "timeStamp", { get() {
  if (!stamps.has(this)) stamps.set(this, stamp.call(this) + (this.type === "click" ? 1000 * (window.pause ?? 0) : 0));
  return stamps.get(this);
}});
addEventListener("click", (event) => event.timeStamp, true);
"""

AN_HOUR_AHEAD = """
const RealDate = Date;
window.Date = class extends RealDate {
  constructor(...given) { super(...(given.length ? given : [RealDate.now() + 3600000])); }
  static now() { return RealDate.now() + 3600000; }
};
"""


def bytes_loaded(phone):
    phone.page.evaluate("document.fonts.ready")
    return phone.page.evaluate("performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)")
