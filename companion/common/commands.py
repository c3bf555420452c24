"""The base of every command, the kinds of field that they share, and the commands that belong to no one game."""

import unicodedata
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue

NAME_LENGTH = 24
LONGEST_HEAD_START_MS = 1000


class Command(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)

    id: str | None = None
    screen: str | None = None


def type_of(command: type[Command]) -> str:
    """The name that the API knows it by."""
    return str(command.model_fields["type"].default)


def one_line(text: str, longest: int) -> str:
    """The text without its outer spaces, and otherwise exactly as it was typed."""
    text = text.strip()
    categories = {unicodedata.category(character) for character in text}
    if not 1 <= len(unicodedata.normalize("NFC", text)) <= longest:
        raise ValueError(f"must be 1 to {longest} characters")
    if categories & {"Cc", "Cs", "Zl", "Zp"}:
        raise ValueError("must be one line, with no control characters")
    if categories <= {"Cf", "Zs", "Mn"}:
        raise ValueError("must have something visible in it")
    return text


Name = Annotated[str, AfterValidator(lambda text: one_line(text, NAME_LENGTH))]
Button = Annotated[int, Field(ge=1, le=10)]
Count = Annotated[int, Field(ge=0, le=999)]


class AddPlayer(Command):
    type: Literal["add_player"] = "add_player"
    name: Name | None = None
    button: Button | None = None


class Rename(Command):
    type: Literal["rename"] = "rename"
    player: int
    name: Name


class SetButton(Command):
    type: Literal["set_button"] = "set_button"
    player: int
    button: Button | None


class SetHeadStart(Command):
    type: Literal["set_head_start"] = "set_head_start"
    player: int
    ms: Annotated[int | float, Field(ge=0, le=LONGEST_HEAD_START_MS)]


class MoveSeat(Command):
    type: Literal["move_seat"] = "move_seat"
    player: int
    seat: Annotated[int, Field(ge=1)]


class Leave(Command):
    type: Literal["leave"] = "leave"
    player: int


class Rejoin(Command):
    type: Literal["rejoin"] = "rejoin"
    player: int


class SetOption(Command):
    type: Literal["set_option"] = "set_option"
    option: str
    value: JsonValue


class StartGame(Command):
    """A game adds fields of its own in a subclass."""

    type: Literal["start_game"] = "start_game"
    game: str


class Undo(Command):
    type: Literal["undo"] = "undo"
    step: int | None = None


class Redo(Command):
    type: Literal["redo"] = "redo"


class StartChant(Command):
    type: Literal["start_chant"] = "start_chant"
    chant: str


class SkipChant(Command):
    type: Literal["skip_chant"] = "skip_chant"


class NewEvening(Command):
    type: Literal["new_evening"] = "new_evening"
    keep_players: bool = True


class DeleteEvening(Command):
    type: Literal["delete_evening"] = "delete_evening"
    evening: int


RosterCommand = AddPlayer | Rename | SetButton | SetHeadStart | MoveSeat | Leave | Rejoin
TABLE_COMMANDS = (
    *get_args(RosterCommand),
    SetOption,
    StartGame,
    Undo,
    Redo,
    StartChant,
    SkipChant,
    NewEvening,
    DeleteEvening,
)
