"""The base of every command, and the kinds of field that they share."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

NAME_LENGTH = 24


class Command(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)

    id: str | None = None
    screen: str | None = None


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
