import pytest

from companion.common.errors import Refusal
from companion.inputs.keys import KeyPresses
from companion.judging.trace import read_trace
from tests.party import ANN, BEN


def keys(party, times, device="tablet"):
    presses = [{"button": button, "at_ms": at} for button, at in times.items()]
    batch = KeyPresses(device=device, presses=presses, until_ms=max(times.values()) + 50)
    party.box.presses.heard_keys(batch)


def test_keys_are_judged_by_the_devices_own_times(laptop):
    keys(laptop.plays("ratslap", 3), {1: 5012.5, 2: 5000})
    keys(laptop, {3: 5400})
    (contest,) = laptop.game["contests"]
    assert (contest["timed_by"], [press["behind_ms"] for press in contest["presses"]]) == ("keys", [0, 12.5, 400])


def test_under_ten_milliseconds_is_a_dead_heat_live_and_in_the_trace(laptop, tmp_path):
    keys(laptop.plays("ratslap", 2), {1: 100, 2: 109.9})
    (tmp_path / "trace.csv").write_text(laptop.box.trace())
    assert laptop.game["contests"][0]["dead_heat"] == [1, 2]
    assert next(read_trace(tmp_path / "trace.csv").contests()).dead_heat == (1, 2)


def test_a_batch_sent_twice_counts_once(laptop):
    keys(laptop.plays("ratslap", 2), {1: 100})
    laptop.do("no_match")
    keys(laptop, {1: 100})
    assert len(laptop.game["contests"]) == 1


def test_a_key_that_is_nobodys_is_not_a_slap(laptop):
    keys(laptop.plays("ratslap", 3), {4: 100, 1: 134})
    assert laptop.column("firsts") == [1, 0, 0]


def test_two_devices_never_share_a_contest_but_share_a_trace(laptop, tmp_path):
    keys(laptop.plays("ratslap", 2), {1: 100})
    with pytest.raises(Refusal, match="Another device"):
        keys(laptop, {2: 50}, device="phone")
    laptop.wait(2000)
    keys(laptop, {2: 150}, device="phone")
    (tmp_path / "trace.csv").write_text(laptop.box.trace())
    assert [contest.winner.button for contest in read_trace(tmp_path / "trace.csv").contests()] == [1, 2]
    assert [len(contest["presses"]) for contest in laptop.game["contests"]] == [1, 1]


def test_keys_never_share_a_contest_with_the_arcade_buttons(party):
    party.plays("ratslap", 2).slap({1: 0}, then=100)
    with pytest.raises(Refusal, match="arcade buttons timed"):
        keys(party, {2: 100})


def test_players_without_buttons_have_keys_that_stay_put(laptop):
    for name in ("Ann", "Ben", "Cat"):
        laptop.do("add_player", name=name)
    laptop.do("start_game", game="ratslap")
    laptop.do("leave", ANN)
    keys(laptop, {2: 100})
    assert laptop.game["contests"][0]["presses"][0]["player"] == BEN


def test_a_free_key_joins_before_the_first_game(laptop):
    keys(laptop, {4: 100})
    assert laptop.roster("button") == [4]
