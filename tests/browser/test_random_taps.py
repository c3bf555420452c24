"""Three pages, random thumbs, outages and reloads."""

import threading
from collections import defaultdict
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

import pytest
from flask import g, request, request_finished, request_started

TURNS = 70
GAPS_MS = (150, 300, 750, 1100, 1100, 1500)
# Thumbs favour the main action.
SPOTS = """() => [...document.querySelectorAll("#screen [data-command]")].flatMap((control) => {
  const { x, y, width, height } = control.getBoundingClientRect();
  const weight = control.matches("#major :last-child") ? 3 : control.id === "do-pile-empty" ? 0.5 : 1;
  return width ? [{ spot: [x + width / 2, y + height / 2], weight }] : [];
})"""
# Notes every toast, and the command that each touch should send: none if its control looks dimmed or already sent.
WITNESS = """
addEventListener("pointerdown", ({ target }) => {
  const control = target.closest("button:enabled[data-command]:not([data-pair])");
  const isSent = control?.matches("[data-once][data-local-pending]:not([data-local-undoes])");
  const isLive = control && !isSent && getComputedStyle(control).opacity === "1";
  window.expected = isLive && JSON.parse(control.dataset.command);
}, true);
addEventListener("DOMContentLoaded", () => {
  const toast = document.getElementById("toast");
  const note = () => (localStorage.words = (localStorage.words ?? "") + toast.textContent);
  if (toast) new MutationObserver(note).observe(toast, { childList: true });
});
"""


class Sight(NamedTuple):
    """Worked out from the state, and not from the tokens that are under test."""

    screen: tuple
    step: int | None

    @classmethod
    def of(cls, party):
        game = party.game
        duel = game and game.get("duel") and (game["duel"]["accuser"], game["duel"]["accused"])
        return cls(
            (party.table.snapshot.game_id, game and game["phase"], game and game.get("round"), duel),
            party.state["step"],
        )


class Tap(NamedTuple):
    command: dict
    saw: Sight
    words_before: int


class Arrival(NamedTuple):
    command: dict
    found: Sight
    was_applied: bool
    refusal: str | None


@contextmanager
def arrivals_at(party):
    """Every command that reaches the referee: {browser: {id: [each time that it arrived]}}."""
    arrivals, one_at_a_time = defaultdict(lambda: defaultdict(list)), threading.Lock()

    def started(_):
        if request.path == "/api/commands":
            one_at_a_time.acquire()
            g.found, g.revision = Sight.of(party), party.state["revision"]

    def finished(_, response):
        if request.path == "/api/commands":
            arrival = Arrival(request.json, g.found, party.state["revision"] > g.revision, response.json.get("error"))
            arrivals[request.user_agent.string][request.json["id"]].append(arrival)
            one_at_a_time.release()

    with request_started.connected_to(started), request_finished.connected_to(finished):
        yield arrivals


class Guest:
    def __init__(self, party, phone, random):
        self.party, self.phone, self.random = party, phone, random
        self.taps = []
        self.look()

    @property
    def words(self):
        return self.phone.page.evaluate("localStorage.words ?? ''")

    def look(self):
        self.phone.catch_up()
        if self.phone.is_online:
            self.sees = Sight.of(self.party)

    def aim(self):
        targets = self.phone.page.evaluate(SPOTS)
        self.spot = self.random.choices([t["spot"] for t in targets], [t["weight"] for t in targets])[0]

    def tap(self):
        """Where they aimed after their last tap, whatever is there now."""
        words = len(self.words)
        self.phone.touch(self.spot)
        if command := self.phone.page.evaluate("[window.expected, (window.expected = null)][0]"):
            self.taps.append(Tap(command, self.sees, words))
            if self.random.random() < 0.15:
                self.phone.pass_time(90)
                self.phone.touch(self.spot)
        self.phone.page.evaluate("document.getElementById('sheet').close()")
        self.aim()

    def lose_wifi(self):
        self.phone.lose_wifi()

    def lose_answers(self):
        self.phone.page.evaluate("traffic.losesAnswers = true")

    def recover(self):
        self.phone.page.evaluate("traffic.losesAnswers = false")
        self.phone.find_wifi()

    def reload(self):
        self.phone.reload()
        self.phone.is_online = True


@pytest.mark.parametrize(("game", "coach", "seed"), [("rat_hiders", False, 1), ("ratslap", True, 2)])
def test_no_tap_is_doubled_misapplied_or_dropped_in_silence(party, phone_at, game, coach, seed):
    random = Random(seed)
    party.plays(game, 4, coach=coach)
    guests = {name: Guest(party, phone_at(party, script=WITNESS, user_agent=name), random) for name in "abc"}
    deeds = {Guest.tap: 24, Guest.lose_wifi: 2, Guest.lose_answers: 1, Guest.recover: 4, Guest.reload: 1}
    with arrivals_at(party) as arrivals:
        for guest in guests.values():
            guest.aim()
        for _ in range(TURNS):
            guest = guests[random.choice("abc")]
            random.choices(list(deeds), deeds.values())[0](guest)
            guest.phone.pass_time(random.choice(GAPS_MS))
            if coach and random.random() < 0.1:
                party.slap({random.randint(1, 4): 0}, then=1)
            for guest in guests.values():
                guest.look()
        for guest in guests.values():
            guest.recover()

    for name, guest in guests.items():
        sent = [times for times in arrivals[name].values() if times[0].command["type"] != "duel"]
        assert [gist(times[0].command) for times in sent] == [gist(tap.command) for tap in guest.taps]
        for tap, times in zip(guest.taps, sent, strict=True):
            check(tap, times, guest.words[tap.words_before :])
    everything = [times for browser in arrivals.values() for times in browser.values()]
    assert sum(times[0].was_applied for times in everything) > 10
    assert any(times[-1].refusal for times in everything)
    assert any(len(times) > 1 for times in everything)


def gist(command):
    return {field: command.get(field) for field in ("type", "player", "cheese", "chant")}


def check(tap, times, words_since):
    applied = [arrival for arrival in times if arrival.was_applied]
    assert len(applied) <= 1, tap
    if not applied:
        assert times[-1].refusal in words_since, tap
    elif "step" in applied[0].command:
        assert applied[0].found.step == tap.saw.step, tap
    elif tap.command["type"] not in ("add_player", "undo"):
        assert applied[0].found.screen == tap.saw.screen, tap
