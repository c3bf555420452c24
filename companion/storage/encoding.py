"""An entry as text, and back."""

from pydantic import TypeAdapter

from companion.table.entry import Entry

# Every encoded entry starts with this, and no text inside one can, which lets `salvage` find them.
SIGNATURE = b'{"n":'

_ADAPTER = TypeAdapter(Entry)


def encode(entry: Entry) -> str:
    return _ADAPTER.dump_json(entry, exclude_defaults=True).decode()


def decode(text: str | bytes) -> Entry:
    """Raises ValueError if it is not an entry."""
    return _ADAPTER.validate_json(text)
