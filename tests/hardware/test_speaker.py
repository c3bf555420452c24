"""Through the real aplay, into ALSA's file device. Nothing here makes a sound."""

import shutil

import pytest

from companion.common.units import SECOND
from companion.outputs.sound import RATE
from hardware.speaker import START_UP, AlsaSpeaker, find_device

pytestmark = pytest.mark.skipif(not shutil.which("aplay"), reason="needs alsa-utils")

CARDS = """\
 0 [vc4hdmi        ]: vc4-hdmi - vc4-hdmi
 1 [Headphones     ]: bcm2835_headpho - bcm2835 Headphones
 2 [Device         ]: USB-Audio - USB Audio Device
"""


def play(device, samples, at=0):
    speaker = AlsaSpeaker(device, lambda: 0)
    speaker.play(samples, at)
    speaker.playing.join()
    return speaker


def test_a_sound_is_padded_to_start_on_time(tmp_path):
    assert play(f"file:FILE={tmp_path}/out,FORMAT=raw", [b"\1\2" * 100], at=SECOND + START_UP).problem is None
    assert (tmp_path / "out").read_bytes().index(b"\1\2" * 100) == 2 * RATE


def test_a_failing_device_is_a_notice():
    assert "sound device (unplugged) failed" in play("unplugged", [bytes(500_000)]).problem


@pytest.mark.parametrize(("playable", "chosen"), [((0, 1, 2), "Device"), ((0, 1), "Headphones"), ((0,), "vc4hdmi")])
def test_usb_comes_before_the_jack_and_hdmi_last(tmp_path, playable, chosen):
    (tmp_path / "cards").write_text(CARDS)
    for card in playable:
        (tmp_path / f"card{card}" / "pcm0p").mkdir(parents=True)
    assert find_device("auto", tmp_path / "cards") == f"default:CARD={chosen}"


def test_no_card_means_no_speaker(tmp_path):
    assert find_device("auto", tmp_path / "cards") is None
