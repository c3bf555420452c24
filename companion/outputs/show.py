"""Performs the Table's chants and moments on the box's own lamps and speaker."""

from companion.common.options import THE_BOX, USUAL_TEMPO
from companion.common.units import SECOND, Clock
from companion.outputs import lamps, sound
from companion.outputs.lamps import LampPlayer
from companion.ports import Speaker
from companion.table.snapshot import Snapshot
from companion.table.table import Change

HANDED_LAMP_LASTS = 2 * SECOND


class Show:
    def __init__(self, lamp_player: LampPlayer, speaker: Speaker | None, clock: Clock) -> None:
        self._lamps = lamp_player
        self._speaker = speaker
        self._clock = clock

    def follow(self, change: Change) -> None:
        before, after, reaction = change.before.present, change.after.present, change.reaction
        new_chant = after.cue if after.cue != before.cue else None
        is_cut_short = reaction.entry is not None and before.cue is not None and after.cue is None
        if new_chant:
            self._lamps.play(lamps.chant(new_chant))
        elif reaction.lights:
            self._lamps.play(lamps.verdict(reaction.lights, self._clock(), HANDED_LAMP_LASTS))
        elif reaction.echoes:
            self._lamps.play(lamps.echo(reaction.echoes, self._clock()))
        elif is_cut_short:
            self._lamps.play([])

        if self._speaker is None:
            return
        if is_cut_short or (_is_audible(change.before) and not _is_audible(change.after)):
            self._speaker.stop()
        if not _is_audible(change.after):
            return
        volume, moment = change.after.options.volume, after.moment
        if new_chant:
            self._speaker.play(sound.at_volume(new_chant.name, new_chant.tempo, volume), new_chant.start)
        elif not after.cue and moment and moment.sound and moment != before.moment:
            self._speaker.play(sound.at_volume(moment.sound, USUAL_TEMPO, volume), moment.at)


def _is_audible(snapshot: Snapshot) -> bool:
    return snapshot.options.loudspeaker == THE_BOX and not snapshot.options.muted
