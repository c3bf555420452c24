import pytest

from tests.party import ANN, BEN, CAT, DEV


@pytest.fixture
def final(party):
    party.plays("rat_hiders", 4).do("pile_empty")
    return party


def duel(party, accuser, accused):
    return party.do("duel", accuser=accuser, accused=accused)


def test_rats_stand_but_tallies_and_snowmen_are_cleared(party):
    party.plays("rat_hiders", 4).do("ratcuse")
    party.do("accuse", ANN)
    party.do("chant")
    party.do("rat", ANN)
    party.do("snowman", ANN)
    party.do("pile_empty")
    assert [party.seat(ANN)[f] for f in ("ladder", "accusations", "safe", "cards_left")] == [1, 0, False, 5]


def test_a_duel_costs_each_a_card_and_is_a_new_screen(final):
    screens = {duel(final, ANN, BEN)["screen"], duel(final, ANN, BEN)["screen"]}
    assert final.column("cards_left") == [3, 3, 5, 5]
    assert len(screens) == 2
    final.refuses("two different players", "duel", accuser=ANN, accused=ANN)


def test_only_the_accused_flips_if_the_table_chose_so(party):
    party.plays("rat_hiders", 4, duel="accused").do("pile_empty")
    duel(party, ANN, BEN)
    assert party.column("cards_left") == [5, 4, 5, 5]
    party.refuses("No card from Ann's hand", "rat", ANN)


def test_only_a_hand_that_flipped_in_this_duel_can_show_a_card(final):
    final.refuses("Start a duel first", "stinker", ANN)
    duel(final, CAT, DEV)
    duel(final, ANN, BEN)
    final.refuses("No card from Cat's hand", "snowman", CAT)
    final.do("stinker", CAT)
    final.do("rat", CAT)
    assert final.game["losers"] == [CAT]
    assert final.seat(CAT)["cards_left"] == 3
    assert final.seat(CAT)["ladder"] == 0


def test_a_snowmans_owner_duels_no_more_but_can_be_stinkered_and_lose(final):
    duel(final, ANN, BEN)
    final.do("snowman", ANN)
    final.refuses("Ann has a Snowman", "duel", accuser=ANN, accused=CAT)
    final.refuses("Ann has a Snowman", "duel", accuser=CAT, accused=ANN)
    duel(final, CAT, DEV)
    final.do("stinker", ANN)
    assert final.do("rat", ANN)["game"]["losers"] == [ANN]


def test_with_no_cards_there_is_no_duel_no_stinker_and_no_score(final):
    final.refuses("at most five", "set_cards", ANN, count=6)
    final.do("set_cards", ANN, count=1)
    duel(final, ANN, BEN)
    final.refuses("no cards left", "duel", accuser=BEN, accused=ANN)
    final.refuses("no cards left", "stinker", ANN)
    final.do("reveal")
    final.refuses("at most 0", "score", ANN, rats=1)


def test_two_rats_at_once_both_lose_and_traps_then_do_nothing(final):
    duel(final, ANN, BEN)
    final.do("rat", BEN)
    final.refuses("traps do nothing", "stinker", CAT)
    final.refuses("traps do nothing", "snowman", ANN)
    final.refuses("already lost", "rat", BEN)
    final.refuses("duels are over", "duel", accuser=CAT, accused=DEV)
    assert final.do("rat", ANN)["game"]["losers"] == [BEN, ANN]


def test_a_tie_shares_the_win_and_a_rematch_starts_from_nothing(final):
    duel(final, ANN, BEN)
    final.do("rat", BEN)
    assert final.do("reveal")["cue"]["chant"] == "reveal"
    final.refuses("cannot score", "score", BEN, rats=1)
    final.do("score", ANN, rats=4)
    final.do("score", DEV, rats=4)
    final.do("crown")
    assert final.game["winners"] == [ANN, DEV]
    assert final.column("score") == [4, None, 0, 4]
    assert final.said == "Ann and Dev share the win!"
    final.do("start_game", game="rat_hiders")
    assert final.game["losers"] == []
    assert final.column("score") == [None] * 4
    assert final.roster("wins") == [1, 0, 0, 1]


def test_a_leaver_cannot_win_and_a_latecomer_waits_for_the_next_game(final):
    final.do("reveal")
    final.do("score", ANN, rats=5)
    final.do("leave", ANN)
    eve = final.do("add_player", name="Eve")["players"][-1]["id"]
    final.refuses("Eve joins in the next game", "score", eve, rats=1)
    assert final.do("crown")["game"]["winners"] == [BEN, CAT, DEV]


def test_correcting_the_cards_keeps_a_score_within_its_cap(final):
    final.do("reveal")
    final.do("score", ANN, rats=5)
    final.do("set_cards", ANN, count=2)
    assert final.seat(ANN)["score"] == 2
