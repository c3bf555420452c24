"""An entry as text, and back. docs/stored-shape.txt declares every field of that text, and a test holds it."""

import json
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from companion.games import GAMES
from companion.games.catalogue import NotInstalled
from companion.table.entry import Entry


@lru_cache(maxsize=1)
def _adapter(_all_options: type) -> TypeAdapter[Entry]:
    """Built again when a game is registered, which always makes a new class of options."""
    return TypeAdapter(Entry)


@dataclass(frozen=True, slots=True)
class _WithoutGame(Entry):
    game: Annotated[None, Field(validation_alias="never stored")] = None


@lru_cache(maxsize=1)
def _adapter_without_game(_all_options: type) -> TypeAdapter[_WithoutGame]:
    return TypeAdapter(_WithoutGame)


@cache
def _not_installed() -> TypeAdapter[NotInstalled]:
    return TypeAdapter(NotInstalled)


def encode(entry: Entry) -> str:
    if isinstance(entry.game, NotInstalled):
        whole = json.loads(encode(replace(entry, game=None))) | {"game": entry.game.stored}
        return json.dumps(whole, ensure_ascii=False, separators=(",", ":"))
    return _adapter(GAMES.options).dump_json(entry, exclude_defaults=True).decode()


def decode(text: str | bytes) -> Entry:
    """Raises ValueError if it is not an entry."""
    try:
        return _adapter(GAMES.options).validate_json(text)
    except ValidationError as error:
        if {fault["type"] for fault in error.errors()} != {"union_tag_invalid"}:
            raise
    stored = json.loads(text)
    kept = _not_installed().validate_python(stored["game"] | {"stored": stored["game"]})
    return replace(decode(json.dumps(stored | {"game": None})), game=kept)


def decode_without_game(text: bytes) -> Entry:
    """All but the game, which is most of the work."""
    return _adapter_without_game(GAMES.options).validate_json(text)
