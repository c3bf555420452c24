from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import phones

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    if not phones.find_chromium():
        pytest.skip("needs chromium on the PATH, or named in CHROMIUM")
    with sync_playwright() as playwright:
        yield phones.launch(playwright)


@pytest.fixture
def phone_at(browser):
    """Gives phones for a real server, or for a party served from this process."""
    opened, ports = [], {}
    with ExitStack() as servers:

        def phone_at(table, admitted=True, **options):
            if hasattr(table, "port"):
                port, code = table.port, table.code
            else:
                port = ports[table] = ports.get(table) or servers.enter_context(phones.serving(table))
                code = table.box.access.secrets.code
            opened.append(phones.Phone(browser, port, admitted and code, **options))
            return opened[-1]

        yield phone_at
        for phone in opened:
            phone.context.close()
    assert [fault for phone in opened for fault in phone.faults] == []
