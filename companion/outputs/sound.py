"""The shipped sounds, at any tempo and volume. scripts/make_sounds.py makes the files."""

import io
import wave
from array import array
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from companion.common.options import USUAL_TEMPO
from companion.games import GAMES
from companion.games.catalogue import sound_names
from companion.ports import RATE, SAMPLE_BYTES

_CHUNK_BYTES = 4_096


def _folders() -> dict[str, Traversable]:
    """Where each sound is: here, or with the game that it belongs to."""
    shared = files("companion.outputs") / "sounds"
    of_games = {name: spec.sounds for spec in GAMES if spec.sounds for name in sound_names(spec)}
    return of_games | {file.name.removesuffix(".wav"): shared for file in shared.iterdir()}


def names() -> list[str]:
    return sorted(_folders())


def beat_start(beat: int, tempo: int) -> int:
    """In samples."""
    return beat * 60 * RATE // tempo


def samples(name: str, tempo: int = USUAL_TEMPO) -> bytes:
    """Each beat of a chant ends in silence, so another tempo only needs more or less of that."""
    with (_folders()[name] / f"{name}.wav").open("rb") as file, wave.open(file) as sound:
        recorded: bytes = sound.readframes(sound.getnframes())
    if name not in GAMES.chants or tempo == USUAL_TEMPO:
        return recorded
    beats = []
    for beat in range(GAMES.chants[name].length):
        start, end = (beat_start(b, USUAL_TEMPO) * SAMPLE_BYTES for b in (beat, beat + 1))
        length = (beat_start(beat + 1, tempo) - beat_start(beat, tempo)) * SAMPLE_BYTES
        beats.append(recorded[start:end][:length].ljust(length, b"\0"))
    return b"".join(beats)


def as_wav(name: str, tempo: int) -> bytes:
    out = io.BytesIO()
    with wave.open(out, "wb") as sound:
        sound.setparams((1, SAMPLE_BYTES, RATE, 0, "NONE", ""))
        sound.writeframes(samples(name, tempo))
    return out.getvalue()


def at_volume(name: str, tempo: int, volume: int) -> Iterator[bytes]:
    """Lazy, so that the disk and the arithmetic are the speaker's thread's business."""
    # Squared, because the ear hears ratios.
    gain, whole = (volume / 100) ** 2, samples(name, tempo)
    for start in range(0, len(whole), _CHUNK_BYTES):
        chunk = array("h", [int(sample * gain) for sample in array("h", whole[start : start + _CHUNK_BYTES])])
        yield chunk.tobytes()
