"""Without Wi-Fi: a late tap does what it meant, or is dropped with a word."""

import re

import pytest
from playwright.sync_api import expect

from tests.party import ANN, BEN, CAT


@pytest.fixture
def phone(party, phone_at):
    party.plays("rat_hiders").do("ratcuse")
    return phone_at(party)


@pytest.fixture
def tablet(laptop, phone_at):
    tablet = phone_at(laptop.plays("ratslap", 4))
    tablet.visit("/pads")
    return tablet


def slap(tablet, player):
    tablet.touch(tablet.spot(f"#pad-{player}"))
    tablet.pass_time(50)
    tablet.catch_up()


def slappers(party):
    return [[press["player"] for press in contest["presses"]] for contest in party.game["contests"]]


def test_taps_are_shown_as_waiting_and_then_sent(party, phone):
    phone.lose_wifi()
    phone.tap_in_turn(f"#tile-{BEN}", f"#tile-{BEN}")
    expect(phone["#offline"]).to_contain_text("Your 2 taps are kept until it is back")
    expect(phone[f"#tile-{BEN}"]).to_have_attribute("data-local-pending", "2")
    phone.find_wifi()
    expect(phone[f"#tile-{BEN} .count"]).to_contain_text("2")
    expect(phone["#offline"]).to_be_hidden()


def test_a_tap_whose_answer_is_lost_counts_once(party, phone):
    phone.page.evaluate("traffic.losesAnswers = true")
    phone.tap_in_turn(f"#tile-{BEN}", f"#tile-{CAT}")
    phone.page.evaluate("traffic.losesAnswers = false")
    phone.find_wifi()
    assert party.column("accusations")[:3] == [0, 1, 1]


def test_taps_outlive_their_tab(party, phone):
    phone.lose_wifi()
    phone.tap_in_turn(f"#tile-{BEN}", f"#tile-{CAT}")
    phone.page.close()
    phone.open_tab()
    phone.visit("/")
    expect(phone["#undo"]).to_contain_text("Accuse Cat")
    assert party.column("accusations")[:3] == [0, 1, 1]


def test_without_storage_the_page_promises_less(party, phone_at):
    phone = phone_at(party, script="Storage.prototype.setItem = () => { throw new Error('Switched off'); };")
    phone.lose_wifi()
    phone.tap("Add player")
    expect(phone["#offline"]).to_contain_text("while this page stays open")


def test_dropped_taps_are_named_with_the_reason(party, phone):
    phone.lose_wifi()
    phone.tap_in_turn(f"#tile-{BEN}", f"#tile-{CAT}")
    party.do("chant")
    phone.find_wifi()
    for words in ("“Ben” (RATcusation · round 1)", "“Cat”", "moved on"):
        expect(phone["#toast"]).to_contain_text(words)


def test_the_banner_shows_over_an_open_sheet(phone):
    phone.tap_in_turn("Menu", "Players")
    phone.lose_wifi()
    phone.tap("Add player")
    expect(phone["#sheet #offline"]).to_be_in_viewport(ratio=1)


def test_a_silent_stream_is_noticed(phone):
    phone.lose_wifi()
    phone.pass_time(12_000)
    expect(phone["#offline"]).to_be_visible()


def test_a_slap_outlives_a_reload(laptop, tablet):
    tablet.lose_wifi()
    slap(tablet, BEN)
    tablet.reload()
    tablet.find_wifi()
    assert slappers(laptop) == [[BEN]]


def test_a_device_that_is_reloaded_just_after_a_slap_is_still_the_same_device(laptop, tablet):
    slap(tablet, BEN)
    tablet.pass_time(100)
    tablet.reload()
    slap(tablet, ANN)
    assert slappers(laptop) == [[BEN, ANN]]
    assert laptop.game["contests"][0]["presses"][1]["behind_ms"] == pytest.approx(150, abs=1)


@pytest.mark.parametrize(("kind", "fields"), [("start_game", {"game": "ratslap"}), ("new_evening", {})])
def test_a_slap_does_not_land_in_the_next_game(laptop, tablet, kind, fields):
    tablet.lose_wifi()
    slap(tablet, BEN)
    revision = laptop.do(kind, **fields)["revision"]
    tablet.find_wifi()
    expect(tablet["#toast"]).to_contain_text("Not counted: a slap (Ratslap). The table has moved on")
    assert laptop.state["revision"] == revision


def test_when_the_first_slap_is_too_late_the_second_does_not_win(laptop, tablet):
    tablet.lose_wifi()
    slap(tablet, BEN)
    tablet.pass_time(1000)
    slap(tablet, ANN)
    tablet.pass_time(13_500)
    tablet.find_wifi()
    expect(tablet["#toast"]).to_contain_text("too late")
    assert slappers(laptop) == []


def test_a_rat_toss_does_not_play_later(party, phone):
    party.do("undo")
    phone.lose_wifi()
    phone.tap("Rat Toss")
    phone.pass_time(5000)
    phone.find_wifi()
    expect(phone["#toast"]).to_contain_text("“Rat Toss”")
    assert party.state["cue"] is None


def test_undo_takes_back_ones_own_waiting_taps_and_the_tally_goes_on(party, phone):
    party.do("accuse", ANN)
    phone.lose_wifi()
    phone.tap_in_turn(f"#tile-{BEN}", f"#tile-{CAT}")
    expect(phone["#undo"]).to_have_attribute("data-local-undoes", re.compile("Cat"))
    phone.tap_in_turn("#undo", "#undo", f"#tile-{ANN}")
    phone.find_wifi()
    assert party.column("accusations")[:3] == [2, 0, 0]
    expect(phone["#toast"]).to_be_empty()


def test_every_tap_on_slower_counts(party, phone):
    phone.tap_in_turn("Menu", "Sound and tempo")
    phone.lose_wifi()
    phone.tap_in_turn("Slower", "Slower", "Slower")
    phone.find_wifi()
    assert party.state["options"]["tempo"] == 90
