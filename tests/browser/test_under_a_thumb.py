"""Taps, typing and connections, while other phones and the network interfere."""

import pytest
from playwright.sync_api import expect

from tests.party import ANN, BEN, CAT


@pytest.fixture
def phone(party, phone_at):
    party.plays("rat_hiders").do("ratcuse")
    return phone_at(party)


def finger_down(phone, selector):
    phone[selector].hover()
    phone.page.mouse.down()


def test_an_update_does_not_eat_a_tap(party, phone):
    finger_down(phone, f"#tile-{BEN} .rat")
    party.do("set_ladder", BEN, count=3)
    expect(phone[f"#tile-{BEN}"]).to_contain_text("RATified")
    phone.page.mouse.up()
    expect(phone[f"#tile-{BEN} .count"]).to_contain_text("1")


def test_nor_does_a_chant_that_covers_the_tile(party, phone):
    finger_down(phone, f"#tile-{BEN}")
    party.do("start_chant", chant="liar")
    expect(phone["#chant"]).to_be_visible()
    phone.page.mouse.up()
    expect(phone["#undo"]).to_contain_text("Accuse Ben")


def test_a_tap_begun_on_one_screen_never_lands_on_the_next(party, phone):
    finger_down(phone, f"#tile-{BEN}")
    party.do("chant")
    party.do("skip_chant")
    expect(phone["#do-snowman"]).to_be_visible()
    phone.page.mouse.up()
    expect(phone["#toast"]).to_contain_text("moved on")
    assert party.seat(BEN)["ladder"] == 0


def double_tap(phone, selector, between):
    """The second tap is stamped 200 ms after the first, however long the page takes between them."""
    box, mouse = phone[selector].bounding_box(), phone.context.new_cdp_session(phone.page)
    spot = {"x": box["x"] + 20, "y": box["y"] + 20, "button": "left", "clickCount": 1}
    now = phone.page.evaluate("(performance.timeOrigin + performance.now()) / 1000")
    for at in (now, now + 0.2):
        for kind in ("mousePressed", "mouseReleased"):
            mouse.send("Input.dispatchMouseEvent", spot | {"type": kind, "timestamp": at})
        between()


def test_a_double_tap_counts_twice_on_a_tile_and_once_on_a_phase_button(party, phone):
    double_tap(phone, f"#tile-{CAT}", lambda: None)
    expect(phone[f"#tile-{CAT} .count"]).to_contain_text("2")
    double_tap(phone, "#major .main", lambda: expect(phone["#major .main"]).to_have_text("Next round"))
    phone.tap("Skip")
    expect(phone["#chant"]).to_have_count(0)
    assert party.state["undo"] == "Chant"


def test_an_update_leaves_typed_text_and_open_sheets_alone(party, phone):
    phone.tap_in_turn("Menu", "Players", f"#choice-{ANN}")
    phone["#rename input"].fill("Annab")
    party.do("rename", ANN, name="Annie")
    party.do("chant")
    expect(phone["#sheet-title"]).to_have_text("Annie")
    phone.page.keyboard.type("el 1")
    phone.page.keyboard.press("Enter")
    expect(phone[f"#choice-{ANN}"]).to_contain_text("Annabel 1")


def test_a_refused_name_is_kept_to_be_corrected(phone):
    phone.tap_in_turn("Menu", "Players", f"#choice-{ANN}")
    phone["#rename input"].fill("ben")
    phone.tap("Rename")
    expect(phone["#sheet-toast"]).to_contain_text("already a player called Ben")
    expect(phone["#rename input"]).to_have_value("ben")
    phone["#rename input"].fill("Benita")
    phone.tap("Close")
    expect(phone[f"#tile-{ANN}"]).to_contain_text("Benita")


def test_a_tap_whose_answer_is_lost_counts_once(party, phone):
    def lose_the_answer(route):
        party.do(**{"kind" if key == "type" else key: value for key, value in route.request.post_data_json.items()})
        route.abort()

    phone.page.route("**/api/commands", lose_the_answer, times=1)
    phone.tap_in_turn(f"#tile-{BEN}", f"#tile-{CAT}")
    expect(phone["#undo"]).to_contain_text("Accuse Cat")
    assert party.column("accusations")[:3] == [0, 1, 1]


def test_taps_without_wifi_are_kept_and_sent(party, phone):
    phone.context.set_offline(True)
    phone.tap_in_turn(f"#tile-{BEN}", f"#tile-{BEN}")
    expect(phone["#offline"]).to_be_visible()
    phone.context.set_offline(False)
    expect(phone[f"#tile-{BEN} .count"]).to_contain_text("2")
    expect(phone["#offline"]).to_be_hidden()


def test_the_keyboard_alone_can_play_and_keeps_its_place(party, phone):
    phone[f"#tile-{ANN}"].focus()
    for key in ("Tab", "Enter"):
        phone.page.keyboard.press(key)
    expect(phone["#undo"]).to_contain_text("Accuse Ben")
    phone.page.keyboard.press("Space")
    expect(phone[f"#tile-{BEN} .count"]).to_contain_text("2")


def test_twenty_navigations_in_one_tab_do_not_hang(party, phone):
    for number in range(20):
        phone.visit(f"/{('tv', 'pads')[number % 2]}?{number}")
    phone.page.evaluate("history.back()")
    party.do("pile_empty")
    expect(phone[".tv h1"]).to_have_text("The final")


def test_a_new_code_sends_other_phones_to_the_door(party, phone, phone_at):
    other, old = phone_at(party), party.box.access.secrets.code
    phone.tap_in_turn("Menu", "Invite a phone", "New code")
    expect(other["label"]).to_contain_text("new code")
    expect(phone["#sheet .code"]).not_to_have_text(old)
    other["#code"].fill(phone["#sheet .code"].inner_text().lower())
    other.page.keyboard.press("Enter")
    expect(other["#undo"]).to_be_visible()
