import pytest
from gpiozero.pins.mock import MockFactory

from companion.config import Config, parse_config
from hardware.lamps import GpioLamps


@pytest.fixture
def board():
    factory = MockFactory()
    yield factory
    factory.reset()


def high(board, pins=(12, 18, 19, 20)):
    return [pin for pin in pins if board.pin(pin).state]


def test_it_lights_what_it_is_told_and_nothing_else(board):
    lamps = GpioLamps(Config(), lambda _: board)
    lamps.show(frozenset({1, 3}), buzzing=True)
    assert high(board) == [12, 18, 20]
    lamps.show(frozenset({2}), buzzing=False)
    assert high(board) == [19]
    assert lamps.problem is None


def test_active_low_lamps_rest_high(board):
    lamps = GpioLamps(parse_config("[lamps]\nactive_high = false"), lambda _: board)
    lamps.show(frozenset({2}), buzzing=False)
    assert high(board) == [18, 20]


def test_one_failing_lamp_is_named_and_the_rest_work(board, monkeypatch):
    lamps = GpioLamps(Config(), lambda _: board)
    monkeypatch.setattr(board.pin(19), "_set_state", lambda _: 1 / 0)
    lamps.show(frozenset({1, 2}), buzzing=False)
    assert high(board) == [18]
    assert "lamp of button 2 (GPIO19) has failed" in lamps.problem


def test_a_missing_library_is_a_notice_with_its_fix():
    def no_library(_):
        raise ImportError

    lamps = GpioLamps(Config(), no_library)
    lamps.show(frozenset({1}), buzzing=True)
    assert "apt install python3-rpi-lgpio" in lamps.problem
