"""Runs in the guest: the referee without buttons of its own, and in its process, one of the usual ways to read them.

So a baseline carries the same phones and the same taps as the product. The first argument names the way.
"""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

from companion.cli import main
from tests.kernel.guest.board import BUTTON_PINS

CALLBACKS = Path("/run/callbacks.json")
calls: list[tuple[int, int]] = []


def pressed(button: int, *_: object) -> None:
    calls.append((time.monotonic_ns(), button))


def with_gpiozero(bounce_time: float | None) -> list[object]:
    from gpiozero import Button
    from gpiozero.pins.lgpio import LGPIOFactory

    factory, buttons = LGPIOFactory(chip=0), []
    for number, pin in BUTTON_PINS.items():
        buttons.append(button := Button(pin, bounce_time=bounce_time, pin_factory=factory))
        button.when_pressed = lambda _=None, number=number: pressed(number)
    return buttons


def with_rpi_gpio() -> list[object]:
    from RPi import GPIO

    GPIO.setmode(GPIO.BCM)
    for number, pin in BUTTON_PINS.items():
        GPIO.setup(pin, GPIO.IN, GPIO.PUD_UP)
        GPIO.add_event_detect(pin, GPIO.FALLING, partial(pressed, number))
    return []


WAYS = {
    "Button(bounce_time=0.01)": partial(with_gpiozero, 0.01),
    "Button()": partial(with_gpiozero, None),
    "add_event_detect": with_rpi_gpio,
}

if __name__ == "__main__":
    os.chdir("/run")
    kept_alive = WAYS[sys.argv[1]]()
    try:
        main(sys.argv[2:])
    finally:
        CALLBACKS.write_text(json.dumps(calls))
