import configparser
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from hardware.network import read_hotspot

ROOT = Path(__file__).parents[2]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def sh(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, **options)


@needs("shellcheck")
def test_every_shell_script_passes_shellcheck():
    files = [path for folder in ("scripts", "systemd", ".ci", "tests/kernel/vm") for path in (ROOT / folder).iterdir()]
    scripts = [path for path in files if path.is_file() and path.read_text().startswith(("#!/", "# shellcheck"))]
    done = sh("shellcheck", "-x", *scripts)
    assert done.stdout == ""
    assert done.returncode == 0
    assert len(scripts) >= 10


@needs("systemd-analyze")
def test_the_service_is_sandboxed_to_an_exposure_of_2_5_or_less():
    done = sh("systemd-analyze", "security", "--offline=true", "--threshold=25", "systemd/rat-referee.service")
    assert done.returncode == 0
    assert "Overall exposure level" in done.stdout


@needs("nmcli")
class TestHotspot:
    """The profile is the real nmcli's. The radio and systemd are stand-ins that note what they are asked."""

    @pytest.fixture
    def hotspot(self, tmp_path):
        for folder in ("bin", "run", "etc/NetworkManager/system-connections", "var/lib/rat-referee"):
            (tmp_path / folder).mkdir(parents=True)
        nmcli = f'[ "$1" = --offline ] && exec {shutil.which("nmcli")} "$@"\n[ "$1" = -t ] && exec echo "$DEVICES"'
        iw = r'[ "$1" = dev ] && exec printf "$PHONES"; exec printf "global\ncountry $COUNTRY:"'
        stand_ins = {"nmcli": nmcli, "systemctl": "", "dnsmasq": "", "iw": iw}
        for name, body in stand_ins.items():
            (tmp_path / "bin" / name).write_text(f'#!/bin/sh\n{body}\necho {name} "$@" >>{tmp_path}/asked\n')
            (tmp_path / "bin" / name).chmod(0o755)

        def hotspot(*arguments, devices="wifi:connected:wlan0:Home", phones="", country="GB", typed=""):
            (tmp_path / "asked").write_text("")
            settings = {"RAT_REFEREE_ROOT": str(tmp_path), "DEVICES": devices, "PHONES": phones, "COUNTRY": country}
            environment = settings | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
            done = sh("systemd/hotspot", *arguments, env=environment, input=typed)
            return done.stdout + done.stderr, (tmp_path / "asked").read_text()

        return hotspot

    def test_the_real_nmcli_accepts_the_profile_and_the_card_has_its_password(self, hotspot, tmp_path):
        hotspot("setup")
        details = read_hotspot(tmp_path / "var/lib/rat-referee")
        hotspot("setup")
        (keyfile,) = (tmp_path / "etc/NetworkManager/system-connections").iterdir()
        checked = sh(
            "nmcli", "--offline", "connection", "modify", "connection.id", "checked", input=keyfile.read_text()
        )
        profile = configparser.ConfigParser()
        profile.read_string(checked.stdout)
        assert profile["wifi"]["mode"] == "ap"
        assert profile["ipv4"]["method"] == "shared"
        assert keyfile.stat().st_mode & 0o777 == 0o600
        assert profile["wifi-security"]["psk"] == details.password
        assert profile["ipv4"]["address1"] == "10.42.0.1/24"
        assert len(details.password) == 12

    def test_it_needs_the_wifi_country(self, hotspot):
        assert hotspot("setup", country="00") == (
            "Set the Wi-Fi country first: sudo raspi-config, Localisation Options, WLAN Country.\n",
            "",
        )

    @pytest.mark.parametrize(
        ("devices", "starts"),
        [
            ("wifi:disconnected:wlan0:\nethernet:unavailable:eth0:", True),
            ("wifi:disconnected:wlan0:\nethernet:connected:eth0:Wired", False),
            ("wifi:connected:wlan0:Home", False),
            ("wifi:connecting (configuring):wlan0:Home", False),
        ],
    )
    def test_it_comes_up_only_with_no_other_network(self, hotspot, devices, starts):
        assert ("connection up" in hotspot("auto", devices=devices)[1]) == starts

    def test_it_gives_way_after_ten_minutes_with_no_phone(self, hotspot):
        minutes = [""] * 5 + ["Station 12:34"] + [""] * 10
        asked = [hotspot("auto", devices="wifi:connected:wlan0:rat-referee-hotspot", phones=p)[1] for p in minutes]
        assert asked == [""] * 15 + ["nmcli connection down rat-referee-hotspot\n"]

    def test_it_warns_before_ending_an_ssh_session_and_there_is_a_way_back(self, hotspot):
        hotspot("setup")
        said, asked = hotspot("on", typed="\n")
        assert "ends any SSH session" in said
        assert asked == ""
        assert "connection up" in hotspot("on", typed="y\n")[1]
        assert "connection down" in hotspot("off")[1]
