"""What the screens say."""

import html
import re

import pytest

from tests.party import ANN, BEN, CAT


def words(phone, address="/", part=""):
    page = phone.get(address).text
    if part:
        page = re.search(rf'id="{part}"[^>]*>(.*?)</button>', page, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub("<.*?>", " ", page)).split())


def test_a_safe_player_is_not_told_to_flip(party, phone):
    party.plays("rat_hiders").do("ratcuse")
    party.each("accuse", BEN, BEN)
    party.do("chant")
    assert words(phone, part=f"tile-{BEN}") == "Ben flips 2"
    party.do("snowman", BEN)
    assert words(phone, part=f"tile-{BEN}") == "Ben safe"


@pytest.mark.parametrize(("game", "is_said"), [("ratslap", True), ("any_slap", True), ("rat_hiders", False)])
def test_only_a_screen_that_times_slaps_says_how(party, phone, game, is_said):
    party.plays(game)
    assert ("Timed by" in words(phone)) == is_said


def test_seats_are_numbered_among_those_at_the_table(party, phone):
    party.seats(4).do("leave", ANN)
    assert "Seat 2 of 3" in words(phone, f"/sheets/player?player={CAT}")


def test_a_high_ladder_can_be_corrected_either_way(party, phone):
    party.plays("rat_hiders").do("set_ladder", BEN, count=9)
    assert " 7 8 9 10 11 " in words(phone, f"/sheets/rat_hiders/ladder?player={BEN}")


@pytest.mark.parametrize(
    ("option", "value", "said"),
    [
        ("ladder", "worst_round", "in one round"),
        ("duel", "accused", "the accused's hand"),
        ("cheating", False, "Not at this table"),
        ("buttons", False, "switched off"),
        ("false_slap", "burn", "burns a card"),
        ("time_limit", 7, "After 7 min"),
    ],
)
def test_help_follows_the_tables_options(party, phone, option, value, said):
    assert said not in words(phone, "/sheets/help")
    party.do("set_option", option=option, value=value)
    assert said in words(phone, "/sheets/help")


def test_help_keeps_to_the_rules_that_the_game_began_with(party, phone):
    party.plays("rat_hiders").do("set_option", option="duel", value="accused")
    assert "one card of each hand" in words(phone, "/sheets/help")
