"""The commands that belong to no one game, and the parser for all of them."""

from functools import cache
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field, JsonValue, ValidationError

from companion.common.commands import Button, Command, Name
from companion.common.cues import ChantName
from companion.common.errors import Malformed, first_fault, suggest
from companion.games import RULES, Kind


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
    type: Literal["start_game"] = "start_game"
    game: Kind
    coach: bool = False
    dealer: int | None = None


class Undo(Command):
    type: Literal["undo"] = "undo"
    step: int | None = None


class Redo(Command):
    type: Literal["redo"] = "redo"


class StartChant(Command):
    type: Literal["start_chant"] = "start_chant"
    chant: ChantName


class SkipChant(Command):
    type: Literal["skip_chant"] = "skip_chant"


class NewEvening(Command):
    type: Literal["new_evening"] = "new_evening"
    keep_players: bool = True


class DeleteEvening(Command):
    type: Literal["delete_evening"] = "delete_evening"
    evening: int


RosterCommand = AddPlayer | Rename | SetButton | MoveSeat | Leave | Rejoin
_OTHERS = (SetOption, StartGame, Undo, Redo, StartChant, SkipChant, NewEvening, DeleteEvening)


class _Envelope(BaseModel):
    type: str


@cache
def command_types() -> dict[str, type[Command]]:
    of_games = (command for rules in RULES.values() for command in rules.commands)
    return {cls.model_fields["type"].default: cls for cls in (*get_args(RosterCommand), *_OTHERS, *of_games)}


def parse_command(body: bytes | str) -> Command:
    try:
        name = _Envelope.model_validate_json(body).type
    except ValidationError:
        raise Malformed('A command is one JSON object with a "type", such as {"type": "undo"}.') from None
    if name not in command_types():
        raise Malformed(f"{name[:40]!r} is not a command; {suggest(name[:40], sorted(command_types()))}")
    try:
        return command_types()[name].model_validate_json(body)
    except ValidationError as error:
        raise Malformed(f"In {name}, {first_fault(error)}") from None
