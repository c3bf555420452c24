"""Starting, ending and correcting a game of Ratslap."""

from bisect import bisect_left
from dataclasses import replace

from companion.common.cues import Moment
from companion.common.errors import Refusal
from companion.common.roster import Roster
from companion.games.ratslap.coach import Cards, deal
from companion.games.ratslap.commands import Finish, NoMatch, PlayCard, RatslapCommand, TakePile
from companion.games.ratslap.state import Ratslap, Seat
from companion.games.spec import Context, Outcome, RecordedContest, in_seat_order, victory


def start(context: Context, coach: bool, dealer: int | None) -> Ratslap:
    players = [player.id for player in context.roster.present]
    if not coach:
        return Ratslap("ratslap", tuple(Seat(player) for player in players))
    seats, dealt = deal(players, dealer or players[-1])
    return Ratslap("ratslap", seats, coach=dealt)


def reseat(game: Ratslap, roster: Roster) -> Ratslap:
    if game.phase == "over":
        return game
    seats = [replace(seat, away=not roster[seat.player].present) for seat in game.seats]
    seats += [Seat(player.id) for player in roster.present if not game.seat(player.id)]
    game = replace(game, seats=in_seat_order(seats, roster))
    if game.coach is None:
        return game
    cards = Cards.of(game, game.coach)
    cards.clear_away([seat.player for seat in game.seats if seat.away])
    return cards.into(game)


def play(game: Ratslap, command: RatslapCommand, context: Context) -> Outcome[Ratslap]:
    if isinstance(command, TakePile):
        return _take_pile(game, command.player, context)
    if game.phase == "over":
        raise Refusal("This game is over. Undo, or start another.")
    match command:
        case NoMatch():
            return _no_match(game, command.contest, context)
        case Finish():
            return _finish(game, command.winners, context)
        case PlayCard():
            return _play_card(game, command.cheese, context)


def find_contest(context: Context, contest_id: int) -> RecordedContest | None:
    index = bisect_left(context.contests, contest_id, key=lambda recorded: recorded.id)
    return next((found for found in context.contests[index : index + 1] if found.id == contest_id), None)


def _no_match(game: Ratslap, contest_id: int | None, context: Context) -> Outcome[Ratslap]:
    if not context.contests:
        raise Refusal("Nobody has slapped yet.")
    recorded = context.contests[-1] if contest_id is None else find_contest(context, contest_id)
    if recorded is None:
        raise Refusal("There is no such slap in this game.")
    if recorded.id in game.void:
        raise Refusal("That slap is already marked as no match.")
    game = replace(game, void=(*game.void, recorded.id))
    slappers = tuple(slap.player for slap in recorded.contest.on_time if slap.player)
    moment = Moment("No match.", detail="Play on.", is_verdict=game.coach is None)
    if context.options.false_slap == "burn" and slappers:
        moment = Moment("No match.", detail=f"{context.roster.names(slappers)}: a card under the pile.")
        if game.coach:
            cards = Cards.of(game, game.coach)
            cards.burn(slappers)
            game = cards.into(game, time_is_up=context.time_is_up)
    return Outcome(game, "No match", moment=moment, closes=recorded.id)


def _finish(game: Ratslap, named: tuple[int, ...], context: Context) -> Outcome[Ratslap]:
    for player in named:
        if not game.seat(player):
            raise Refusal(f"{context.name(player)} is not in this game.")
    winners = tuple(seat.player for seat in game.seats if seat.player in named)
    # The table's word ends it, so no slap can reopen it.
    coach = game.coach and replace(game.coach, just_won=0)
    ended = replace(game, phase="over", winners=winners, coach=coach)
    return Outcome(ended, "End of the game", moment=victory(winners, context))


def _cards(game: Ratslap) -> Cards:
    if game.coach is None:
        raise Refusal("Cards are counted only in a game with the coach.")
    return Cards.of(game, game.coach)


def _play_card(game: Ratslap, cheese: int, context: Context) -> Outcome[Ratslap]:
    cards = _cards(game)
    before = cards.coach
    if not cards.packs[before.turn]:
        raise Refusal("Everyone has left, so there is nobody to lay a card.")
    cards.lay(cheese)
    game = cards.into(game, time_is_up=context.time_is_up)
    moment = None
    if game.phase == "over":
        moment = victory(game.winners, context)
    elif cards.coach.just_won:
        taker = cards.coach.turn
        moment = Moment("Rats!", "rats", taker, f"{context.name(taker)} takes the pile.")
    card = f"Big Fat Rat {cheese}" if cheese else "Random Rat"
    return Outcome(game, f"{card} from {context.name(before.turn)}", moment=moment)


def _take_pile(game: Ratslap, player: int, context: Context) -> Outcome[Ratslap]:
    cards = _cards(game)
    name = context.name(player)
    if game.phase == "over" and not cards.coach.just_won:
        raise Refusal("This game is over. Undo, or start another.")
    if not game.seat(player) or not context.roster[player].present:
        raise Refusal(f"{name} is not in this game.")
    if not cards.coach.pile and not cards.coach.just_won:
        raise Refusal("There is no pile to take.")
    cards.award(player)
    latest = context.contests[-1].id if context.contests else 0
    game = cards.into(replace(game, answered=latest), time_is_up=context.time_is_up)
    taken = Moment("Match!", None, player, f"{name} takes the pile.")
    moment = victory(game.winners, context) if game.phase == "over" else taken
    return Outcome(game, f"Pile for {name}", moment=moment, closes=latest)
