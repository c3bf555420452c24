"""An entry as text, and back."""

import json
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from companion.games import GAMES
from companion.games.catalogue import NotInstalled
from companion.storage import format_1
from companion.table.entry import Entry

# Every encoded entry starts with this, and no text inside one can, which lets `salvage` find them.
SIGNATURE = b'{"n":'


@lru_cache(maxsize=1)
def _adapter(_all_options: type) -> TypeAdapter[Entry]:
    """Built again when a game is registered, which always makes a new class of options."""
    return TypeAdapter(Entry)


def encode(entry: Entry) -> str:
    if isinstance(entry.game, NotInstalled):
        whole = json.loads(encode(replace(entry, game=None))) | {"game": entry.game.stored}
        return json.dumps(whole, ensure_ascii=False, separators=(",", ":"))
    return _adapter(GAMES.options).dump_json(entry, exclude_defaults=True).decode()


def decode(text: str | bytes) -> Entry:
    """Reads an entry of any released format. Raises ValueError if it is not one."""
    try:
        return _adapter(GAMES.options).validate_json(text)
    except ValidationError:
        try:
            return _decode_unusual(format_1.upgrade(json.loads(text)))
        except (LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError("it is not an entry") from error


def _decode_unusual(stored: dict[str, Any]) -> Entry:
    game = stored.get("game")
    if game is None or game["kind"] in GAMES:
        return _adapter(GAMES.options).validate_json(json.dumps(stored))
    kept = TypeAdapter(NotInstalled).validate_python(game | {"stored": game})
    return replace(_decode_unusual(stored | {"game": None}), game=kept)
