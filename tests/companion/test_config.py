import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.common.errors import Malformed
from companion.config import Config, load_config, parse_config
from companion.judging.thresholds import Thresholds

SHIPPED = (Path(__file__).parents[2] / "systemd" / "rat-referee.toml").read_text()
TWO_BUTTONS = '# Café\n[buttons]\npins = ["GPIO17", "4"]\n'


def test_the_shipped_file_shows_every_default():
    spelt_out = parse_config(re.sub(r"^#(\w)", r"\1", SHIPPED, flags=re.MULTILINE))
    assert spelt_out.model_dump() == parse_config(SHIPPED).model_dump() == Config().model_dump()
    assert spelt_out.timing.model_fields_set == set(Thresholds.model_fields)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_works_as_people_save_it(tmp_path, encoding, newline):
    (tmp_path / "config.toml").write_text(TWO_BUTTONS, encoding, newline=newline)
    config = load_config(tmp_path / "config.toml")
    assert (config.button_pins, config.lamp_pins) == ({1: 17, 2: 4}, {1: 18, 2: 19})


def test_outputs_can_be_left_out():
    config = parse_config('[lamps]\npins = ["none", 20]\n[buzzer]\npin = "none"')
    assert (config.lamp_pins, config.buzzer.pin) == ({2: 20}, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[timing]\ndead_heat = 2", "timing.dead_heat is not a setting; did you mean dead_heat_ms?"),
        ("[buttns]", "buttns is not a setting; did you mean buttons?"),
        ("late_ms = 5", "it belongs under [timing]"),
        ("buttons = [4, 5]", "write [buttons] on a line of its own"),
        ("[buttons]\npins = [GPIO17]", "line 2"),
        ('[buttons]\npins = [4, "5', "line 2"),
        ("[buttons]\npins = [40]", "buttons.pins: 40 is not a pin"),
        ("[buttons]\npins = [4, 4]", "GPIO4 is used twice, for button 1 and button 2"),
        ("[buzzer]\npin = 18", "GPIO18 is used twice, for lamp 1 and buzzer"),
        ("[timing]\nlate_ms = nan", "timing.late_ms"),
        ("[timing]\ncontest_ms = 5", "contest_ms must be longer than announce_ms"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(Malformed, match=re.escape(cause)):
        parse_config(text)


sections = st.sampled_from(list(Config.model_fields))
keys = st.sampled_from(["pins", "pin", "chip", "late_ms", "active_high", "device", "x.y"])
values = st.sampled_from(
    ["1", "-1", "1e400", "true", '"x"', "[]", "[[1]]", "[true]", "{a=1}", "2020-01-01", "9" * 5000]
)


@given(st.text() | st.builds("[{}]\n{} = {}".format, sections, keys, values))
def test_any_text_is_a_config_or_is_refused_in_words(text):
    with suppress(Malformed):
        assert isinstance(parse_config(text), Config)
