"""The games. Each is a folder of pure rules: a frozen state and a command in, a new state or a refusal out."""

from typing import Annotated, Any, Literal

from pydantic import Field

from companion.games import rat_hiders, ratslap
from companion.games.spec import Rules

Kind = Literal["ratslap", "rat_hiders"]
Game = Annotated[ratslap.Ratslap | rat_hiders.RatHiders, Field(discriminator="kind")]
RULES: dict[str, Rules[Any]] = {"ratslap": ratslap.RULES, "rat_hiders": rat_hiders.RULES}
