"""An evening, built by applying journal entries in order. Live play and start-up both build it this way."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from companion.common.options import Options
from companion.common.roster import Roster
from companion.games import Game
from companion.games.spec import Context, RecordedContest
from companion.table.entry import Entry, Move, NewStep


@dataclass(eq=False, slots=True)
class Step:
    id: int
    label: str
    game_id: int
    game: Game
    parent: "Step | None" = field(repr=False)
    # The last step of the game before this one, and the wins up to there, so nothing has to walk back.
    previous_game: "Step | None" = field(repr=False)
    earlier_wins: Counter[int]

    @property
    def wins(self) -> Counter[int]:
        return self.earlier_wins + Counter(self.game.winners)


class Evening:
    def __init__(self, number: int) -> None:
        self.number = number
        self.opened = ""
        self.revision = 0
        self.screen = ""
        self.roster = Roster()
        self.options = Options()
        self.head: Step | None = None
        self.undone: list[Step] = []
        self._steps: dict[int, Step] = {}
        self._contests: dict[int, list[RecordedContest]] = defaultdict(list)
        self._firsts: dict[int, Counter[int]] = defaultdict(Counter)

    @property
    def game(self) -> Game | None:
        return self.head.game if self.head else None

    def games(self) -> list[Step]:
        """The last step of each game that has not been undone, oldest first."""
        games, step = [], self.head
        while step:
            games.append(step)
            step = step.previous_game
        return games[::-1]

    def context(self, game_id: int | None = None, *, time_is_up: bool = False) -> Context:
        contests, firsts = self._contests.get(game_id or 0, ()), self._firsts.get(game_id or 0, Counter())
        return Context(self.roster, self.options, contests, firsts, time_is_up)

    def can_apply(self, entry: Entry) -> bool:
        """False when it leans on an entry that a damaged journal has lost."""
        known = {player.id for player in entry.players or self.roster}
        named: set[int | None] = {seat.player for seat in entry.game.seats} if entry.game else set()
        if entry.contest:
            named |= {slap.player for slap in entry.contest.contest.slaps} - {None}
        return named <= known and (not entry.move or entry.move.to is None or entry.move.to in self._steps)

    def apply(self, entry: Entry) -> None:
        self.revision = entry.n
        self.opened = entry.opened or self.opened
        self.screen = entry.screen or self.screen
        self.options = entry.options or self.options
        if entry.players is not None:
            self.roster = Roster(entry.players)
        if entry.move:
            self._move(entry.move)
        if entry.step and entry.game:
            self._step(entry.n, entry.step, entry.game)
        elif entry.game and self.head:
            self.head.game = entry.game
        if entry.contest:
            self._record(entry.contest)

    def _step(self, step_id: int, new: NewStep, game: Game) -> None:
        parent = None if new.parent is None else self._steps.get(new.parent, self.head)
        if parent and parent.game_id == new.game:
            previous_game, wins = parent.previous_game, parent.earlier_wins
        else:
            previous_game, wins = parent, parent.wins if parent else Counter()
        self.head = self._steps[step_id] = Step(step_id, new.label, new.game, game, parent, previous_game, wins)
        self.undone.clear()

    def _move(self, move: Move) -> None:
        if move.way == "undo" and self.head:
            self.undone.append(self.head)
        else:
            del self.undone[-1:]
        self.head = None if move.to is None else self._steps[move.to]

    def _record(self, recorded: RecordedContest) -> None:
        """A contest is recorded again each time it grows."""
        contests = self._contests[recorded.game]
        index = len(contests)
        while index and contests[index - 1].id >= recorded.id:
            index -= 1
        for replaced in contests[index : index + 1]:
            self._count_first(replaced, -1)
        contests[index : index + 1] = [recorded]
        self._count_first(recorded, 1)

    def _count_first(self, recorded: RecordedContest, change: int) -> None:
        if (winner := recorded.contest.winner) and winner.player:
            self._firsts[recorded.game][winner.player] += change
