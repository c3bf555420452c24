"""Performs the Table's chants and moments on the box's own lamps and speaker."""

from companion.common.options import THE_BOX, USUAL_TEMPO
from companion.outputs import lamps as signals
from companion.outputs import sound
from companion.outputs.lamps import LampPlayer
from companion.ports import Speaker
from companion.table.decide import Decision
from companion.table.snapshot import Snapshot


class Show:
    def __init__(self, lamps: LampPlayer, speaker: Speaker | None) -> None:
        self._lamps = lamps
        self._speaker = speaker

    def follow(self, before: Snapshot, view: Snapshot, decision: Decision | None) -> None:
        cue, moment = view.cue, view.moment
        is_new_chant = cue is not None and cue != before.cue
        is_cut_short = decision is not None and before.cue is not None and cue is None
        if is_new_chant or is_cut_short:
            self._lamps.play(signals.chant(cue) if cue else [])
        if self._speaker is None:
            return
        if is_cut_short or (_is_audible(before) and not _is_audible(view)):
            self._speaker.stop()
        if not _is_audible(view):
            return
        volume = view.options.volume
        if cue and is_new_chant:
            self._speaker.play(sound.at_volume(cue.name, cue.tempo, volume), cue.start)
        elif not cue and moment and moment.sound and moment != before.moment:
            self._speaker.play(sound.at_volume(moment.sound, USUAL_TEMPO, volume), moment.at)


def _is_audible(view: Snapshot) -> bool:
    return view.options.loudspeaker == THE_BOX and not view.options.muted
