"""Who is at the table, in seat order."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, count

from companion.common.errors import Refusal
from companion.judging.edges import BUTTONS

MIN_PLAYERS = 2
MAX_PRESENT = 10
MAX_IN_AN_EVENING = 100
COLOURS = range(1, 11)
RAT_NAMES = (
    *("Whiskers", "Nibbles", "Cheddar", "Squeak", "Scurry"),
    *("Gouda", "Pip", "Crumbs", "Stilton", "Twitch"),
)


@dataclass(frozen=True, slots=True)
class Player:
    id: int
    name: str
    colour: int
    button: int | None = None
    present: bool = True


def _same_name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True, slots=True)
class Roster:
    players: tuple[Player, ...] = ()

    def __iter__(self) -> Iterator[Player]:
        return iter(self.players)

    def __getitem__(self, player_id: int) -> Player:
        for player in self.players:
            if player.id == player_id:
                return player
        raise Refusal("There is no such player at this table.")

    @property
    def present(self) -> tuple[Player, ...]:
        return tuple(player for player in self.players if player.present)

    def names(self, player_ids: tuple[int, ...]) -> str:
        return join_words([self[player_id].name for player_id in player_ids])

    def owner_of(self, button: int) -> Player | None:
        return next((player for player in self.players if player.button == button), None)

    def key_owners(self) -> dict[int, Player]:
        """Whose key or pad each number is: their button's number, or else a spare one."""
        keys = {player.button: player for player in self.present if player.button}
        unwired = [player for player in self.present if not player.button]
        # Going by colour first keeps a key under the same finger while others come and go.
        for player in sorted(unwired, key=lambda player: player.colour in keys):
            keys[next(n for n in (player.colour, *BUTTONS) if n not in keys)] = player
        return keys

    def key_of(self, player: Player) -> int | None:
        return next((number for number, owner in self.key_owners().items() if owner == player), None)

    def add(self, name: str | None, button: int | None) -> "Roster":
        self._check_room()
        if len(self.players) >= MAX_IN_AN_EVENING:
            raise Refusal(f"{MAX_IN_AN_EVENING} people have played this evening. Start a new evening.")
        if button and (owner := self.owner_of(button)):
            raise Refusal(f"Button {button} is {owner.name}'s.")
        name = name or self._spare_name()
        self._check_name(name)
        new_id = max((player.id for player in self.players), default=0) + 1
        return Roster((*self.players, Player(new_id, name, self._spare_colour(button), button)))

    def rename(self, player_id: int, name: str) -> "Roster":
        player = self[player_id]
        self._check_name(name, except_for=player)
        return self._with(replace(player, name=name))

    def give_button(self, player_id: int, button: int | None) -> "Roster":
        """Taking someone else's button swaps the two."""
        player = self[player_id]
        if not player.present:
            raise Refusal(f"{player.name} has left the table.")
        owner = self.owner_of(button) if button else None
        swapped = self._with(replace(owner, button=player.button)) if owner else self
        return swapped._with(replace(player, button=button))

    def move(self, player_id: int, seat: int) -> "Roster":
        player = self[player_id]
        if seat > len(self.players):
            raise Refusal(f"There are only {len(self.players)} seats.")
        others = [other for other in self.players if other is not player]
        return Roster((*others[: seat - 1], player, *others[seat - 1 :]))

    def leave(self, player_id: int) -> "Roster":
        player = self[player_id]
        if not player.present:
            raise Refusal(f"{player.name} has already left.")
        return self._with(replace(player, present=False, button=None))

    def rejoin(self, player_id: int) -> "Roster":
        player = self[player_id]
        if player.present:
            raise Refusal(f"{player.name} is already at the table.")
        self._check_room()
        return self._with(replace(player, present=True, colour=self._spare_colour(player.colour)))

    def _with(self, changed: Player) -> "Roster":
        return Roster(tuple(changed if player.id == changed.id else player for player in self.players))

    def _check_room(self) -> None:
        if len(self.present) >= MAX_PRESENT:
            raise Refusal("The table is full: ten players is the most.")

    def _check_name(self, name: str, except_for: Player | None = None) -> None:
        for player in self.players:
            if player is not except_for and _same_name_key(player.name) == _same_name_key(name):
                advice = "Pick another name." if player.present else "They can come back under Players."
                raise Refusal(f"There is already a player called {player.name}. {advice}")

    def _spare_name(self) -> str:
        taken = {_same_name_key(player.name) for player in self.players}
        names = chain(RAT_NAMES, (f"Rat {number}" for number in count(len(RAT_NAMES) + 1)))
        return next(name for name in names if _same_name_key(name) not in taken)

    def _spare_colour(self, wanted: int | None) -> int:
        worn = {player.colour for player in self.present}
        if wanted and wanted not in worn:
            return wanted
        kept_for_leavers = {player.colour for player in self.players}
        return min((colour for colour in COLOURS if colour not in worn), key=kept_for_leavers.__contains__)


def join_words(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
