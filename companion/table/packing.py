"""Holds the states of old steps in little memory. Only a long run of undos ever needs them again."""

import zlib
from array import array
from collections.abc import Mapping
from functools import cache

from pydantic import TypeAdapter

from companion.games.spec import Game


class PackedGames:
    """The states of some steps of any games, compressed together. One step's differs little from the next's."""

    def __init__(self, games: Mapping[int, Game]) -> None:
        self._steps = array("q", games)
        texts = (_adapter(type(game)).dump_json(game) for game in games.values())
        self._packed = zlib.compress(b"\n".join(texts), level=1)

    def unpack(self, step: int, state: type[Game]) -> Game:
        texts = zlib.decompress(self._packed).split(b"\n")
        return _adapter(state).validate_json(texts[self._steps.index(step)])


@cache
def _adapter(state: type[Game]) -> TypeAdapter[Game]:
    return TypeAdapter(state)
