import pytest

from web.app import create_app


@pytest.fixture
def app(party):
    return create_app(party.box)


@pytest.fixture
def code(party):
    return party.box.access.secrets.code


@pytest.fixture
def phone(app, code):
    client = app.test_client()
    client.get(f"/join/{code}")
    return client
