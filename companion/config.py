"""The optional TOML file: pins, switch polarity, thresholds and the sound device."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from companion.common.errors import Malformed, first_fault, suggest
from companion.judging.thresholds import Thresholds

MAX_BYTES = 100_000
HEADER_PINS = range(28)


def _pin(value: object) -> int:
    if isinstance(value, str) and (named := re.fullmatch(r"(?:gpio|bcm)? ?([0-9]{1,2})", value.strip().lower())):
        value = int(named[1])
    if isinstance(value, bool) or not isinstance(value, int) or value not in HEADER_PINS:
        raise ValueError(f'{value!r} is not a pin; give a BCM number from 0 to 27, as 17 or "GPIO17"')
    return value


def _pin_or_none(value: object) -> int | None:
    return None if value is False or value == "none" else _pin(value)


Pin = Annotated[int, BeforeValidator(_pin)]
OptionalPin = Annotated[int | None, BeforeValidator(_pin_or_none)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ButtonsConfig(_Section):
    pins: Annotated[list[Pin], Field(max_length=10)] = [4, 5, 6, 7, 8, 9, 10, 11, 16, 17]
    wired_to: Literal["ground", "3v3"] = "ground"
    normally: Literal["open", "closed"] = "open"
    chip: str | None = None


class LampsConfig(_Section):
    pins: Annotated[list[OptionalPin], Field(max_length=10)] = list(range(18, 28))
    active_high: bool = True


class BuzzerConfig(_Section):
    pin: OptionalPin = 12
    active_high: bool = True


class SoundConfig(_Section):
    device: str = "auto"


class Config(_Section):
    buttons: ButtonsConfig = ButtonsConfig()
    lamps: LampsConfig = LampsConfig()
    buzzer: BuzzerConfig = BuzzerConfig()
    timing: Thresholds = Thresholds()
    sound: SoundConfig = SoundConfig()

    @property
    def button_pins(self) -> dict[int, int]:
        return dict(enumerate(self.buttons.pins, start=1))

    @property
    def lamp_pins(self) -> dict[int, int]:
        """A lamp without a button would never light, so its pin is left free."""
        pairs = zip(self.button_pins, self.lamps.pins, strict=False)
        return {button: pin for button, pin in pairs if pin is not None}

    @property
    def uses(self) -> list[tuple[int, str]]:
        """Each pin in use, and what for."""
        uses = [(pin, f"button {n}") for n, pin in self.button_pins.items()]
        uses += [(pin, f"lamp {n}") for n, pin in self.lamp_pins.items()]
        return uses if self.buzzer.pin is None else [*uses, (self.buzzer.pin, "buzzer")]

    @model_validator(mode="after")
    def _one_use_a_pin(self) -> Self:
        taken: dict[int, str] = {}
        for pin, use in self.uses:
            if taken.setdefault(pin, use) != use:
                raise ValueError(f"GPIO{pin} is used twice, for {taken[pin]} and {use}; move one of them")
        return self


def load_config(path: Path | None) -> Config:
    if path is None:
        return Config()
    try:
        return parse_config(_read(path))
    except OSError as error:
        raise Malformed(f"Cannot read the config file {path}: {error.strerror}. Check --config.") from None
    except Malformed as error:
        raise Malformed(f"{path}: {error}") from None


def _read(path: Path) -> str:
    with path.open("rb") as file:
        raw = file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise Malformed(f"it is over {MAX_BYTES // 1000} kB, so it is not a config file. Check --config.")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # An accent saved in another encoding can only be in a comment, where it does no harm.
    return re.sub(r"\r\n?", "\n", raw.decode("utf-16" if wide else "utf-8-sig", errors="replace"))


def parse_config(text: str) -> Config:
    try:
        settings = tomllib.loads(text + "\n")
    except (ValueError, RecursionError) as error:
        where = str(error).replace("at end of document", f"by line {len(text.splitlines())}")
        raise Malformed(f'{where}; correct that line (text goes in straight quotes, as "GPIO17").') from None
    _check_keys(settings, Config, "")
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise Malformed(first_fault(error)) from None


def _check_keys(settings: dict[str, Any], model: type[BaseModel], prefix: str) -> None:
    for key, value in settings.items():
        if key not in model.model_fields:
            homes = [name for name, f in Config.model_fields.items() if key in type(f.default).model_fields]
            advice = f"it belongs under [{homes[0]}]." if homes else suggest(key, list(model.model_fields))
            raise Malformed(f"{prefix}{key} is not a setting; {advice}")
        section = model.model_fields[key].default
        if isinstance(section, BaseModel):
            if not isinstance(value, dict):
                raise Malformed(f"{key} is a section; write [{key}] on a line of its own, above its settings.")
            _check_keys(value, type(section), f"{key}.")
