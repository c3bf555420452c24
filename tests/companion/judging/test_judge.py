import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.common.units import MS, SECOND, to_ms
from companion.judging.edges import Edge, Mark
from companion.judging.judge import Judge, Verdict
from companion.judging.live import DELIVERY_LAG, LiveJudge
from companion.judging.thresholds import Thresholds

MARKS = {"": Mark.NONE, "!": Mark.LOST, "?": Mark.SKIPPED, "=": Mark.LEVEL}


def wires(text):
    """'2v1.5' is button 2 going down at 1.5 ms, and '2^9' is it coming up at 9."""
    found = re.findall(r"(\d+)([v^])([\d.]+)([!?=]?)", text)
    return [Edge(round(float(at) * MS), int(n), way == "v", MARKS[mark]) for n, way, at, mark in found]


def latest(results):
    return list({r.serial: r.contest for r in results if isinstance(r, Verdict)}.values())


def judged(edges, **thresholds):
    judge = Judge(Thresholds(**thresholds))
    for edge in sorted(edges, key=lambda edge: edge.at):
        judge.feed(edge)
    judge.finish()
    return latest(judge.take())


def gaps(text):
    return [{slap.button: to_ms(slap.behind_ns) for slap in contest.slaps} for contest in judged(wires(text))]


def bouncing(button, start, end):
    return [Edge(at, button, index % 2 == 0) for index, at in enumerate(range(start * MS, end * MS + 1, MS // 2))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("3v0 3^0.3 3v0.9 3^1.7 5v2 3v4.5", [{3: 0, 5: 2}], id="timed by the first contact"),
        pytest.param("4^0 4v0.2 1v1.4", [{4: 0, 1: 1.4}], id="a first contact labelled open"),
        pytest.param("4v0 4v0.7 4^1.5", [], id="a repeated label is an edge too"),
        pytest.param("4v0 4^1", [{4: 0}], id="closed for exactly 1 ms"),
        pytest.param("4v0 4^0.999", [], id="closed for less"),
        pytest.param("4v0 4^0.1 1v1.5 4v3.1", [{1: 0, 4: 1.6}], id="noise lends no time to a later press"),
        pytest.param("4v0 4^0.1 1v1.5 4v3.09", [{4: 0, 1: 1.5}], id="a gap just short of noise"),
        pytest.param("1v0 1^2990 1v3019.9", [{1: 0}], id="not released for long enough"),
        pytest.param("1v0 1^2990 1v3020", [{1: 0}, {1: 0}], id="released for 30 ms"),
        pytest.param("1v0 1^50 1v500 1^550", [{1: 0}], id="one entry a button"),
        pytest.param("1v0 2v1999.999 3v2000", [{1: 0, 2: 1999.999}, {3: 0}], id="the contest closes at 2 s"),
        pytest.param(
            "1v0 2v1999 2^1999.5 3v2000 2v2002 2^2002.5 2v2004",
            [{1: 0, 2: 1999}, {3: 0}],
            id="a slap that bounces across the close",
        ),
        pytest.param("1v0= 2v5 1^900", [{2: 0}], id="already down at the start"),
    ],
)
def test_presses(text, expected):
    assert gaps(text) == expected


def test_under_a_millisecond_is_a_dead_heat_and_under_ten_a_photo_finish():
    tie, photo, clear = judged(wires("9v0 2v0.999 9^50 2^50 9v3000 2v3001 9^3050 2^3050 9v6000 2v6010"))
    assert (tie.dead_heat, tie.winner, tie.as_json()["first"]) == ((2, 9), None, None)
    assert (photo.winner.button, photo.photo_finish, clear.photo_finish) == (9, True, False)


def test_late_presses_are_a_group_of_their_own():
    (contest,) = judged(wires("1v0 2v700 3v700.001 4v700.5 5v900"))
    assert ([slap.button for slap in contest.late], contest.late_dead_heat) == ([3, 4, 5], (3, 4))


def test_thresholds_are_settings():
    assert judged(wires("1v0 2v3"), dead_heat_ms=5)[0].dead_heat == (1, 2)


def test_a_clean_press_is_announced_as_soon_as_nothing_earlier_can_turn_up():
    judge = LiveJudge(Thresholds())
    assert judge.hear(wires("1v0"), MS + DELIVERY_LAG - 1) == []
    assert latest(judge.hear([], MS + DELIVERY_LAG))[0].winner.button == 1


def test_an_earlier_button_still_bouncing_at_25_ms_spoils_the_verdict_but_cannot_change_it():
    (contest,) = judged(bouncing(1, 0, 40) + wires("2v5"))
    assert (contest.as_json()["first"], contest.untrusted, contest.winner) == (2, "bouncing", None)


def test_an_edge_delivered_after_the_announcement_spoils_it():
    judge = LiveJudge(Thresholds())
    judge.hear(wires("2v5"), 20 * MS)
    (contest,) = latest(judge.hear(wires("1v0"), 21 * MS))
    assert (contest.slaps[0].button, contest.untrusted) == (2, "bouncing")


def test_a_chattering_lead_blocks_nobody():
    (contest,) = judged(bouncing(7, 0, 900) + wires("2v500 3v520"))
    assert ([slap.button for slap in contest.slaps], contest.untrusted) == ([2, 3], None)


@pytest.mark.parametrize("text", ["2v0! 3v5", "2v0 1^80!", "1^0! 2v900"])
def test_an_overflow_spoils_any_contest_that_the_lost_edge_could_be_in(text):
    assert [contest.untrusted for contest in judged(wires(text + " 5v4000"))] == ["overflow", None]


def test_an_overwritten_stamp_makes_a_photo_finish_too_close_to_call():
    assert [judged(wires(text))[0].untrusted for text in ("1v0? 2v9", "1v0? 2v10", "1v0 2v2?")] == [
        *("too_close", None, None)
    ]


def test_a_gap_in_the_kernels_numbering_marks_an_overwritten_stamp():
    judge = LiveJudge(Thresholds())
    results = judge.hear([Edge(2 * MS, 2, True, sequence=3), Edge(0, 1, True, sequence=2)], SECOND)
    assert latest(results)[0].untrusted == "too_close"


first_contacts = st.dictionaries(st.integers(1, 10), st.integers(0, 30 * MS) | st.integers(0, 2 * MS), min_size=1)


def clean(starts):
    return [edge for n, at in starts.items() for edge in (Edge(at, n, True), Edge(at + 90 * MS, n, False))]


def outcome(contests, rename=lambda button: button):
    (contest,) = contests
    gaps = {rename(slap.button): slap.behind_ns for slap in contest.slaps}
    return gaps, {*map(rename, contest.dead_heat)}, contest.winner and rename(contest.winner.button), contest.untrusted


@given(first_contacts)
def test_the_verdict_is_what_the_first_contacts_say(starts):
    gaps = {button: at - min(starts.values()) for button, at in starts.items()}
    level = {button for button, gap in gaps.items() if gap < MS}
    expected = (gaps, level, None, None) if len(level) > 1 else (gaps, set(), *level, None)
    assert outcome(judged(clean(starts))) == expected


@given(first_contacts, st.permutations(range(1, 11)))
def test_wiring_order_changes_no_verdict(starts, wiring):
    rewired = judged(clean({wiring[button - 1]: at for button, at in starts.items()}))
    assert outcome(rewired, lambda button: wiring.index(button) + 1) == outcome(judged(clean(starts)))


@given(first_contacts, st.data())
def test_up_to_20_ms_of_bounce_changes_no_verdict(starts, data):
    edges = []
    for edge in clean(starts):
        at = edge.at
        for pause in data.draw(st.lists(st.integers(1, 3 * MS - 1), max_size=30)):
            if at + pause - edge.at > 20 * MS:
                break
            # The kernel reads a label late, so only the last one can be relied on.
            edges.append(Edge(at, edge.button, data.draw(st.booleans())))
            at += pause
        edges.append(edge._replace(at=at))
    assert outcome(judged(edges)) == outcome(judged(clean(starts)))


@given(first_contacts, st.data())
def test_delivery_order_changes_no_verdict(starts, data):
    deliveries = sorted((edge.at + data.draw(st.integers(0, DELIVERY_LAG - 1)), edge) for edge in clean(starts))
    judge = LiveJudge(Thresholds())
    results = [result for now, edge in deliveries for result in judge.hear([edge], now)]
    assert outcome(latest(results + judge.hear([], SECOND))) == outcome(judged(clean(starts)))
