import pytest

from tests.party import ANN, BEN, CAT, DEV, EVE, FAY, GUS


@pytest.fixture
def six(party):
    return party.plays("rat_hiders")


def round_of_rats(party, *players):
    party.do("chant")
    party.each("rat", *players)
    party.do("next_round")


def test_a_round_from_accusing_to_the_tidy_up(six):
    six.do("ratcuse")
    six.each("accuse", DEV, DEV, FAY)
    assert six.do("chant")["cue"]["chant"] == "ratcusation"
    assert six.column("flips") == [0, 0, 0, 2, 0, 1]
    six.do("rat", FAY)
    assert six.said == "Fay: RATccent! Front teeth out whenever you speak."
    six.do("next_round")
    assert six.game["phase"] == "risky"
    assert six.game["round"] == 2
    assert six.column("flips") == [0] * 6
    assert six.seat(FAY)["rung"] == 1


def test_a_move_from_another_phase_is_refused(six):
    six.refuses("Risky Rat phase", "accuse", ANN)
    six.refuses("Risky Rat phase", "crown")
    six.refuses("not a move in Rat Hiders", "no_match")


def test_nobody_accuses_twice_or_accuses_themselves(party):
    party.plays("rat_hiders", 3).do("ratcuse")
    party.each("accuse", ANN, ANN)
    party.refuses("Everyone else has already accused Ann", "accuse", ANN)
    party.do("accuse", BEN)
    party.refuses("All 3 accusations", "accuse", CAT)


def test_the_tally_limit_is_the_table_as_it_was_when_accusing_began(party):
    party.plays("rat_hiders", 3).do("ratcuse")
    party.do("add_player", name="Dev")
    party.do("leave", CAT)
    party.each("accuse", ANN, ANN, BEN)
    party.refuses("All 3", "accuse", BEN)


def test_five_cards_are_all_that_anyone_can_flip(party):
    party.plays("rat_hiders", 10).do("ratcuse")
    party.each("accuse", *[BEN] * 6)
    party.do("chant")
    party.do("stinker", BEN)
    party.each("rat", *[BEN] * 5)
    assert [party.seat(BEN)[field] for field in ("accusations", "flips", "ladder", "rung")] == [6, 5, 5, 3]
    party.refuses("Ben has only five cards to flip", "rat", BEN)


def test_a_snowman_lasts_a_round_and_stinkers_chain_past_it(six):
    six.do("ratcuse")
    six.each("accuse", CAT, CAT)
    six.do("chant")
    six.do("snowman", CAT)
    assert six.seat(CAT)["safe"]
    assert six.seat(CAT)["flips"] == 2
    six.each("stinker", CAT, CAT, EVE)
    assert six.column("flips") == [0, 0, 4, 0, 1, 0]
    six.do("next_round")
    assert not six.seat(CAT)["safe"]


def test_rungs_stack_across_rounds_and_a_joke_lifts_them_all(six):
    round_of_rats(six, ANN)
    round_of_rats(six, ANN, ANN, ANN)
    assert six.seat(ANN)["ladder"] == 4
    assert six.seat(ANN)["rung"] == 3
    six.do("cure", ANN)
    assert six.seat(ANN)["ladder"] == 0
    six.refuses("no punishment to lose", "cure", ANN)


def test_the_worst_round_counts_since_the_last_cure(party):
    party.plays("rat_hiders", ladder="worst_round")
    party.do("set_option", option="ladder", value="cumulative")
    round_of_rats(party, ANN, ANN)
    party.do("chant")
    party.do("rat", ANN)
    assert party.seat(ANN)["ladder"] == 2
    party.do("cure", ANN)
    party.do("rat", ANN)
    assert party.seat(ANN)["ladder"] == 1


@pytest.mark.parametrize(
    ("style", "said"), [("classic", "Ben: Scamper!"), ("gentle", "Ben: Paws up!"), ("custom", "Ben: Hop <high>!")]
)
def test_a_correction_announces_the_tables_own_punishment(party, style, said):
    party.plays("rat_hiders", punishments=style, custom_punishments=["Sing", "Hop <high>", "Hat"])
    party.do("set_ladder", BEN, count=2)
    assert party.said.startswith(said)


def test_a_dance_changes_nothing(six):
    six.do("ratcuse")
    six.do("accuse", BEN)
    before = six.state
    for chant in ("cheater", "liar", "toss"):
        state = six.do("start_chant", chant=chant)
        assert state["cue"]["chant"] == chant
        assert state["step"] == before["step"]
        assert state["screen"] == before["screen"]
    assert six.do("caught", BEN)["game"] == before["game"]


@pytest.mark.parametrize("moves", [[], ["ratcuse"], ["chant"]])
def test_the_pile_can_run_out_in_any_phase(six, moves):
    for move in moves:
        six.do(move)
    assert six.do("pile_empty")["game"]["phase"] == "final"


def test_a_latecomer_plays_at_once_in_a_risky_phase_and_otherwise_from_the_next(six):
    six.do("add_player", name="Gus")
    six.do("ratcuse")
    six.do("accuse", GUS)
    hal = six.do("add_player", name="Hal")["players"][-1]["id"]
    six.refuses("Hal joins in the next round", "accuse", hal)
    round_of_rats(six)
    assert six.seat(hal)["rung"] == 0


def test_a_leaver_loses_their_accusations_and_button_but_keeps_their_ladder(six):
    round_of_rats(six, BEN)
    six.do("ratcuse")
    six.do("accuse", BEN)
    six.do("leave", BEN)
    six.refuses("Ben has left", "accuse", BEN)
    six.do("chant")
    six.do("rejoin", BEN)
    assert six.seat(BEN)["accusations"] == 0
    assert six.seat(BEN)["ladder"] == 1
    assert six.roster("button")[1] is None
