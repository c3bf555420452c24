from typing import Annotated, Literal, get_args

from pydantic import Field

from companion.common.commands import Command


class NoMatch(Command):
    type: Literal["no_match"] = "no_match"
    contest: int | None = None


class Finish(Command):
    type: Literal["finish"] = "finish"
    winners: Annotated[tuple[int, ...], Field(max_length=10)]


class PlayCard(Command):
    type: Literal["play_card"] = "play_card"
    cheese: Annotated[int, Field(ge=0, le=4)]


class TakePile(Command):
    type: Literal["take_pile"] = "take_pile"
    player: int


RatslapCommand = NoMatch | Finish | PlayCard | TakePile
ALL = get_args(RatslapCommand)
