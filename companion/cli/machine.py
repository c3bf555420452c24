"""Finds out what this machine has, and claims it."""

import time
from collections.abc import Callable
from contextlib import ExitStack

from companion.config import Config
from companion.referee import Box
from hardware.chip import NoChip, find_chip
from hardware.service import PowerSwitch
from hardware.speaker import AlsaSpeaker, find_device

BY_KEYS = "Slaps are timed by keys 1 to 0 or touch pads, on one device's own clock."


def open_box(config: Config, origin: Callable[[], str], cleanup: ExitStack) -> Box:
    device = find_device(config.sound.device)
    speaker = AlsaSpeaker(device, time.monotonic_ns) if device else None
    box = Box(f"The config file has no buttons. {BY_KEYS}", origin, speaker=speaker, power=PowerSwitch.if_granted())
    if not config.button_pins:
        return box
    try:
        chip = find_chip(config.buttons.chip)
    except NoChip as why:
        box.timing_note = f"{why} {BY_KEYS}"
        return box

    # gpiod exists only on Linux.
    from hardware.buttons import GpioButtons
    from hardware.lamps import GpioLamps

    box.buttons = GpioButtons(chip, config)
    cleanup.callback(box.buttons.close)
    box.lamps = GpioLamps(config)
    cleanup.callback(box.lamps.close)
    box.wired = tuple(config.button_pins)
    box.timing_note = f"Slaps are timed by the kernel, from the arcade buttons on GPIO ({chip.path}, {chip.label})."
    return box
