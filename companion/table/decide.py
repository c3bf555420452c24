"""What a command would do to an evening. Nothing here changes anything."""

from dataclasses import dataclass, replace

from companion.common.commands import Command
from companion.common.cues import ChantName, Moment
from companion.common.errors import Refusal
from companion.common.options import THE_BOX
from companion.common.roster import MIN_PLAYERS, Roster
from companion.games import RULES, Game
from companion.table import commands
from companion.table.entry import Entry, Move, NewStep
from companion.table.evening import Evening, Step


@dataclass(frozen=True)
class Decision:
    entry: Entry
    chant: ChantName | None = None
    moment: Moment | None = None
    closes: int | None = None


def decide(evening: Evening, command: Command, *, today: str, time_is_up: bool) -> Decision:
    entry = Entry(evening.revision + 1, evening.number)
    match command:
        case commands.StartGame():
            return _start_game(evening, command, entry)
        case commands.Undo() | commands.Redo():
            return _undo_or_redo(evening, command, entry)
        case commands.SetOption():
            return Decision(replace(entry, options=evening.options.changed(command.option, command.value)))
        case commands.StartChant():
            return Decision(entry, chant=command.chant)
        case commands.SkipChant():
            return Decision(entry)
        case commands.NewEvening():
            players = evening.roster.present if command.keep_players else ()
            # The phone that was the loudspeaker may have gone home.
            options = evening.options.model_copy(update={"loudspeaker": THE_BOX})
            return Decision(Entry(entry.n, evening.number + 1, opened=today, players=players, options=options))
        case commands.DeleteEvening():
            return Decision(replace(entry, deleted_evening=command.evening))
    if isinstance(command, commands.RosterCommand):
        roster = _change_roster(evening.roster, command)
        return Decision(replace(entry, players=roster.players, game=_if_reseated(evening.head, roster)))
    return _play(evening, command, entry, time_is_up)


def _change_roster(roster: Roster, command: commands.RosterCommand) -> Roster:
    match command:
        case commands.AddPlayer():
            return roster.add(command.name, command.button)
        case commands.Rename():
            return roster.rename(command.player, command.name)
        case commands.SetButton():
            return roster.give_button(command.player, command.button)
        case commands.MoveSeat():
            return roster.move(command.player, command.seat)
        case commands.Leave():
            return roster.leave(command.player)
        case commands.Rejoin():
            return roster.rejoin(command.player)


def _if_reseated(step: Step | None, roster: Roster) -> Game | None:
    if step is None:
        return None
    game: Game = RULES[step.game.kind].reseat(step.game, roster)
    return None if game == step.game else game


def _start_game(evening: Evening, command: commands.StartGame, entry: Entry) -> Decision:
    roster, rules = evening.roster, RULES[command.game]
    if len(roster.present) < MIN_PLAYERS:
        raise Refusal(f"{rules.title} needs at least two players.")
    if command.dealer is not None and not roster[command.dealer].present:
        raise Refusal(f"{roster[command.dealer].name} has left, and cannot deal.")
    game = rules.start(evening.context(), command.coach, command.dealer)
    step = NewStep(f"Start {rules.title}", evening.head.id if evening.head else None, entry.n)
    return Decision(replace(entry, step=step, game=game))


def _undo_or_redo(evening: Evening, command: commands.Undo | commands.Redo, entry: Entry) -> Decision:
    if isinstance(command, commands.Redo):
        if not evening.undone:
            raise Refusal("There is nothing to redo.")
        target: Step | None = evening.undone[-1]
    elif evening.head is None:
        raise Refusal("There is nothing to undo.")
    elif command.step not in (None, evening.head.id):
        raise Refusal(f"Someone else got in first. Undo would now take back: {evening.head.label}.")
    else:
        target = evening.head.parent
    move = Move(command.type, target.id if target else None)
    return Decision(replace(entry, move=move, game=_if_reseated(target, evening.roster)))


def _play(evening: Evening, command: Command, entry: Entry, time_is_up: bool) -> Decision:
    head = evening.head
    if head is None:
        raise Refusal("Start a game first.")
    rules = RULES[head.game.kind]
    if not isinstance(command, rules.commands):
        raise Refusal(f"That is not a move in {rules.title}.")
    outcome = rules.play(head.game, command, evening.context(head.game_id, time_is_up=time_is_up))
    step = NewStep(outcome.label, head.id, head.game_id)
    entry = replace(entry, step=step, game=rules.reseat(outcome.game, evening.roster))
    return Decision(entry, outcome.chant, outcome.moment, outcome.closes)
