"""Small seeded samples of the benchmarks' generated tables and switches."""

import pytest

from benchmarks import switches, tables


@pytest.mark.parametrize("table", [tables.TABLES[0], tables.TABLES[3]], ids=lambda table: table.name)
def test_the_lamp_is_on_the_right_player_at_a_table_with_false_slaps(table):
    presses, firsts = tables.play(table, 1500)
    wrong, unseen = tables.errors(tables.by_waves(presses), firsts)
    assert wrong <= table.wrong_at_most < tables.errors(tables.by_lockout(presses), firsts)[0]
    assert unseen <= tables.UNSEEN_AT_MOST


@pytest.mark.parametrize("case", switches.CASES, ids=lambda case: case.name)
def test_no_confident_verdict_names_the_later_of_two_bouncing_switches(case):
    pairs = 400
    counts = switches.outcomes(case, pairs)
    assert counts["wrong"] == 0
    assert counts["slaps"] == 2 * pairs


@pytest.mark.parametrize("case", switches.CASES[:2], ids=lambda case: case.name)
def test_a_clear_lead_is_hardly_ever_withheld(case):
    assert 100 * switches.outcomes(case, 400)["withheld"] / 400 <= case.withheld_at_most
