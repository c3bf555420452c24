"""What the command prints."""

import io
import sys
from typing import Any

import segno
from segno.helpers import make_wifi

from companion.common.units import to_ms
from companion.judging.contest import Contest
from companion.ports import Hotspot
from companion.reports.game_log import DOUBTS


def _qr(code: segno.QRCode) -> str:
    out = io.StringIO()
    code.terminal(out, compact=(sys.stdout.encoding or "").lower().startswith("utf"), border=2)
    return out.getvalue()


def invitation(link: str) -> str:
    origin, _, code = link.rpartition("/join/")
    return f"{link}\n{_qr(segno.make_qr(link))}Scan that, or open {origin} and type the table code {code}."


def hotspot_invitation(hotspot: Hotspot, link: str) -> str:
    wifi = _qr(make_wifi(hotspot.name, hotspot.password, "WPA"))
    joining = f"Away from home, first join the Wi-Fi {hotspot.name!r}, password {hotspot.password}:"
    return f"\n{joining}\n{wifi}Then: {invitation(link)}"


def contest_in_words(contest: Contest) -> str:
    if contest.dead_heat:
        verdict = f"Dead heat between buttons {' and '.join(map(str, contest.dead_heat))}"
    else:
        verdict = f"Button {contest.slaps[0].button} first{', photo finish' * contest.photo_finish}"
    gaps = [f"button {s.button} {to_ms(s.behind_ns):+.3f} ms{' (late)' * s.late}" for s in contest.slaps[1:]]
    doubt = f" Untrusted: {DOUBTS[contest.untrusted]}" if contest.untrusted else ""
    return f"{verdict}{': ' if gaps else ''}{', '.join(gaps)}.{doubt}"


def button_in_words(row: dict[str, Any]) -> str:
    presses = f"press {row['presses']}, bounced for {row['bounce_ms']} ms" if row["presses"] else "not pressed"
    fault = f" It is {row['fault']}. {row['advice']}" if row["fault"] else ""
    return f"Button {row['button']}: {presses}.{fault}"
