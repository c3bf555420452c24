from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import phones

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    if not phones.find_chromium():
        pytest.skip("needs chromium on the PATH, or named in CHROMIUM")
    with sync_playwright() as playwright:
        yield phones.launch(playwright)


@pytest.fixture
def phone_at(browser):
    """Gives phones for a real server, or for a party served from this process. They keep the party's time."""
    opened, ports = [], {}

    def pass_time(milliseconds):
        for phone in opened:
            if phone.pass_time:
                phone.wait(milliseconds)
        for party in ports:
            party.wait(milliseconds)

    with ExitStack() as servers:

        def phone_at(table, admitted=True, real_time=False, **options):
            if hasattr(table, "port"):
                port, code = table.port, table.code
            else:
                port = ports[table] = ports.get(table) or servers.enter_context(phones.serving(table))
                code = table.box.access.secrets.code
            options["pass_time"] = None if real_time else pass_time
            opened.append(phones.Phone(browser, port, admitted and code, **options))
            return opened[-1]

        yield phone_at
        for phone in opened:
            phone.context.close()
    assert [fault for phone in opened for fault in phone.faults] == []
