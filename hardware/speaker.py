"""The box's own sound output, through ALSA's aplay."""

import logging
import re
import shutil
import subprocess
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from companion.common.units import MS, SECOND, Clock
from companion.ports import RATE, SAMPLE_BYTES

log = logging.getLogger(__name__)

# An estimate of how long aplay takes to open the device. It has not been measured on a Pi.
START_UP = 40 * MS
GIVE_UP_SECONDS = 20


def find_device(configured: str, cards: Path = Path("/proc/asound/cards")) -> str | None:
    """The ALSA device to use, if any: a USB card before the jack, and HDMI last."""
    if configured != "auto":
        return None if configured == "none" else configured
    try:
        listed = re.findall(r"^ *(\d+) \[(\S+) *\]: (.*)$", cards.read_text(), re.MULTILINE)
    except OSError:
        return None
    # A webcam or a microphone is a card too.
    playable = [card for card in listed if any(cards.parent.glob(f"card{card[0]}/pcm*p"))]
    if not playable or not shutil.which("aplay"):
        return None
    _, name, _ = min(playable, key=lambda card: ("USB" not in card[2], "hdmi" in card[2].lower()))
    return f"default:CARD={name}"


class AlsaSpeaker:
    def __init__(self, device: str, clock: Clock) -> None:
        self.problem: str | None = None
        self.playing: threading.Thread | None = None
        self._device = device
        self._clock = clock
        self._cancelled = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._device_is_free = threading.Lock()

    def play(self, samples: Iterable[bytes], at: int) -> None:
        self.stop()
        self._cancelled = threading.Event()
        self.playing = threading.Thread(target=self._perform, args=(samples, at, self._cancelled), daemon=True)
        self.playing.start()

    def stop(self) -> None:
        self._cancelled.set()
        if process := self._process:
            process.kill()

    def _perform(self, samples: Iterable[bytes], at: int, cancelled: threading.Event) -> None:
        # A sound that cannot have the device promptly is dropped: late is worse than never.
        if not self._device_is_free.acquire(timeout=1):
            return
        try:
            failure = None if cancelled.is_set() else self._run_aplay(samples, at, cancelled)
        except OSError as error:
            failure = f"{error.strerror}; is alsa-utils installed?"
        finally:
            self._device_is_free.release()
        if cancelled.is_set():
            return
        if failure and not self.problem:
            log.warning("The sound device %s failed: %s", self._device, failure)
        self.problem = failure and (
            f"The box's sound device ({self._device}) failed: {failure}. Tap the speaker to play on a phone."
        )

    def _run_aplay(self, samples: Iterable[bytes], at: int, cancelled: threading.Event) -> str | None:
        command = [
            "aplay",
            "-q",
            "-D",
            self._device,
            "-t",
            "raw",
            "-f",
            "S16_LE",
            "-r",
            str(RATE),
            "-B",
            "100000",
        ]
        pipes = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipes, stdout=subprocess.DEVNULL, stderr=pipes) as process:
            self._process = process
            give_up = threading.Timer(GIVE_UP_SECONDS, process.kill)
            give_up.daemon = True
            give_up.start()
            assert process.stdin is not None
            silence = max(0, at - self._clock() - START_UP) * RATE // SECOND
            # A player that has died explains itself on stderr.
            with suppress(BrokenPipeError):
                process.stdin.write(bytes(silence * SAMPLE_BYTES))
                for chunk in samples:
                    if cancelled.is_set():
                        process.kill()
                        break
                    process.stdin.write(chunk)
            _, complaint = process.communicate()
            give_up.cancel()
        if process.returncode == 0:
            return None
        return (complaint.decode(errors="replace").strip().splitlines() or ["it stopped answering"])[-1]
