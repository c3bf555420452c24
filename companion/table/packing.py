"""Holds the games of old steps in little memory. Only a long run of undos ever needs them again."""

import json
import zlib
from array import array
from collections.abc import Mapping
from functools import cache

from pydantic import TypeAdapter

from companion.games.spec import Game

STEPS_PACKED_TOGETHER = 50


class PackedGames:
    """The games of some steps, compressed together, because one step's differs little from the next's."""

    def __init__(self, texts: Mapping[int, bytes]) -> None:
        """For each step's id, a line of JSON with its "game". The entry that was stored for it will do."""
        self._steps = array("q", texts)
        self._packed = zlib.compress(b"\n".join(texts.values()), level=1)

    @classmethod
    def of(cls, games: Mapping[int, Game]) -> "PackedGames":
        return cls({step: b'{"game":%s}' % _adapter(type(game)).dump_json(game) for step, game in games.items()})

    def unpack(self, step: int, state: type[Game]) -> Game:
        text = zlib.decompress(self._packed).split(b"\n")[self._steps.index(step)]
        return _adapter(state).validate_json(json.dumps(json.loads(text)["game"]))


@cache
def _adapter(state: type[Game]) -> TypeAdapter[Game]:
    return TypeAdapter(state)
