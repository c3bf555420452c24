"""What `rat-referee doctor` looks at on the machine. Each finding that is not good comes with its fix."""

import shutil
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Literal, NamedTuple

from companion.common.errors import SetupError
from companion.config import Config
from hardware.chip import Chip, NoChip, board_model, busy_pin, find_chip, table_button_pin
from hardware.lamps import NO_LIBRARY
from hardware.speaker import find_device

LOW_DISK_BYTES = 50_000_000
# How the running service's claims appear: its own name for the buttons, lgpio's for the lamps.
_OUR_CONSUMERS = ("rat-referee", "lg")


class Finding(NamedTuple):
    grade: Literal["ok", "note", "FIX"]
    subject: str
    text: str


def examine(config: Config, folder: Path, *, is_running: bool) -> Iterator[Finding]:
    model = board_model()
    yield Finding("ok", "board", model) if model else Finding("note", "board", "Not a Raspberry Pi.")
    try:
        chip = find_chip(config.buttons.chip)
    except NoChip as why:
        yield Finding("note", "chip", f"{why} Slaps are timed by keys and pads; arcade buttons need a Pi.")
    except SetupError as error:
        yield Finding("FIX", "chip", str(error))
    else:
        yield Finding("ok", "chip", f"{chip.path} is {chip.label}, and this user may open it.")
        yield from _pins(chip, config, is_running)
        yield rpi_gpio({name for name in ("RPi.GPIO", "rpi-lgpio") if _is_installed(name)})
    yield _sound(config)
    yield disk(folder)


def _pins(chip: Chip, config: Config, is_running: bool) -> Iterator[Finding]:
    uses, ours = dict(config.uses), _OUR_CONSUMERS if is_running else ()
    if config.table_button_pin is not None and table_button_pin(chip, config, ours) is None:
        del uses[config.table_button_pin]
        yield Finding(
            "note", "pins", "The table's button is off, as its pin is taken; set table_button.pin to use one."
        )
    taken = {pin: who for pin, who in chip.holders(uses).items() if who not in ours}
    for pin, holder in taken.items():
        yield Finding("FIX", "pins", busy_pin(pin, uses[pin], holder))
    if not taken:
        yield Finding("ok", "pins", f"All {len(uses)} are {'with the running referee' if is_running else 'free'}.")


def _is_installed(name: str) -> bool:
    return any(metadata.distributions(name=name))


def rpi_gpio(installed: set[str]) -> Finding:
    swap = "remove RPi.GPIO (pip uninstall, or apt remove python3-rpi.gpio) and reinstall python3-rpi-lgpio."
    if len(installed) > 1:
        return Finding("FIX", "RPi.GPIO", f"Both RPi.GPIO and rpi-lgpio supply it, and they clash; {swap}")
    if "RPi.GPIO" in installed:
        grade: Literal["note", "FIX"] = "FIX" if "Pi 5" in (board_model() or "") else "note"
        return Finding(grade, "RPi.GPIO", f"The original supplies it, which fails on a Pi 5; there, {swap}")
    return Finding("ok", "RPi.GPIO", "rpi-lgpio supplies it.") if installed else Finding("FIX", "RPi.GPIO", NO_LIBRARY)


def _sound(config: Config) -> Finding:
    device = find_device(config.sound.device)
    if config.sound.device == "none":
        return Finding("ok", "sound", "Turned off in the config file; a phone can be the loudspeaker.")
    if not shutil.which("aplay"):
        return Finding("note", "sound", "No aplay; `sudo apt install alsa-utils`, or use a phone as the loudspeaker.")
    if device is None:
        return Finding("note", "sound", "No sound card; plug in a USB speaker, or use a phone as the loudspeaker.")
    return Finding("ok", "sound", f"{device}; if it is silent, pick another from `aplay -L` as sound.device.")


def disk(folder: Path) -> Finding:
    try:
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
        free = shutil.disk_usage(nearest).free
    except OSError as error:
        return Finding("FIX", "disk", f"Cannot write to {folder} ({error.strerror}); use sudo, or check the card.")
    if free < LOW_DISK_BYTES:
        return Finding("FIX", "disk", f"Only {free // 10**6} MB is free for {folder}; delete something.")
    return Finding("ok", "disk", f"{free // 10**6:,} MB is free for {folder}.")
