"""The table's options. None is asked before the first game."""

import json
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, ValidationError

from companion.common.commands import one_line
from companion.common.errors import Malformed, first_fault, suggest

PUNISHMENT_LENGTH = 40
SLOWEST_TEMPO, USUAL_TEMPO, FASTEST_TEMPO = 60, 120, 150
THE_BOX = "box"

Words = Annotated[str, AfterValidator(lambda text: one_line(text, PUNISHMENT_LENGTH))]


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    ladder: Literal["cumulative", "worst_round"] = "cumulative"
    duel: Literal["both", "accused"] = "both"
    punishments: Literal["classic", "gentle", "custom"] = "classic"
    custom_punishments: tuple[Words, Words, Words] = ("Squeak", "Stand up", "Wear a hat")
    cheating: bool = True
    buttons: bool = True
    false_slap: Literal["none", "burn"] = "none"
    time_limit: Annotated[int | float, Field(ge=0, le=600)] = 0
    tempo: Annotated[int, Field(ge=SLOWEST_TEMPO, le=FASTEST_TEMPO)] = USUAL_TEMPO
    volume: Annotated[int, Field(ge=0, le=100)] = 80
    muted: bool = False
    # THE_BOX, or the random name that one browser has given itself.
    loudspeaker: Annotated[str, Field(pattern=r"^[a-z0-9]{1,32}$")] = THE_BOX

    def changed(self, option: str, value: JsonValue) -> "Options":
        if option not in Options.model_fields:
            raise Malformed(f"{option[:40]!r} is not an option; {suggest(option, [*Options.model_fields])}")
        try:
            return Options.model_validate_json(json.dumps(self.model_dump() | {option: value}))
        except ValidationError as error:
            fault = first_fault(error).partition(": ")[2]
            raise Malformed(f"{option}: {fault or 'that value is not allowed.'}") from None
