"""One verdict, on every kind of screen."""

import pytest
from playwright.sync_api import expect

from tests.party import ANN, BEN, CAT


@pytest.mark.parametrize("coach", [False, True])
def test_phones_pads_the_coach_and_the_big_screen_all_show_the_next_wave_and_move_on_to_it(party, phone_at, coach):
    party.plays("ratslap", 3, coach=coach).slap({1: 0, 2: 1100})
    screens = [phone_at(party) for _ in range(3)]
    for screen, path in zip(screens[1:], ("/pads", "/tv"), strict=True):
        screen.visit(path)
    for screen in screens:
        expect(screen["#stage"]).to_contain_text("Wave 2, +1100 ms: Ben first")
    screens[0].tap("Next wave")
    for screen in screens:
        expect(screen["#stage .solid[id^=verdict], #last-slap"]).to_contain_text("Ben")
    assert party.contest["named"] == BEN


def test_a_head_start_takes_two_taps_and_is_on_show(party, phone_at):
    phone = phone_at(party.plays("ratslap", 3))
    phone.tap_in_turn("Head starts", f"#head-start-{CAT} :text-is('Large')")
    expect(phone[f"#tile-{CAT}"]).to_contain_text("400 ms")
    party.slap({1: 0, 3: 300})
    expect(phone[".hero"]).to_contain_text("first by 100 ms, decided by a head start")


def test_any_time_limit_can_be_set(party, phone_at):
    phone = phone_at(party.plays("ratslap", 2))
    phone.tap_in_turn("Menu", "Table options")
    phone["#time-limit input"].fill("7.5")
    phone.tap("Set minutes")
    expect(phone["#countdown"]).to_be_attached()
    assert party.state["options"]["time_limit"] == 7.5


def test_a_pad_keeps_its_place_while_others_leave_and_move(laptop, phone_at):
    tablet = phone_at(laptop.plays("ratslap", 4))
    tablet.visit("/pads")
    before = tablet[f"#pad-{CAT}"].bounding_box()
    laptop.do("move_seat", CAT, seat=1)
    laptop.do("leave", ANN)
    expect(tablet[f"#pad-{ANN}"]).to_have_count(0)
    assert tablet[f"#pad-{CAT}"].bounding_box() == before
