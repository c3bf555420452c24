// Plays the table's sound, on the one device that is its loudspeaker and on any that opt in.

import { boxTime } from "./clock.js";
import { deviceName, recall, remember } from "./stored.js";

const buffers = new Map();
let settings = null;
let optedIn = Boolean(recall("localStorage", "also-play"));
let context, volume;
let cue = null;
let chant = null;

export const isLoudspeaker = () => settings?.loudspeaker === deviceName;
export const isOptedIn = () => optedIn;
export const tableHasLoudspeaker = () => Boolean(settings) && (settings.loudspeaker !== "box" || settings.box_has_speaker);
export const isTableAudible = () => (tableHasLoudspeaker() || optedIn) && !settings?.muted;
const playsHere = () => (isLoudspeaker() || optedIn) && Boolean(settings) && !settings.muted;

export function optIn(isOn) {
  optedIn = remember("localStorage", "also-play", isOn);
  unlock();
}

// A browser allows sound only from a tap, and iOS takes that back whenever the screen locks.
export function unlock() {
  if (!window.AudioContext) return;
  // Without this an iPhone's silent switch mutes Web Audio.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  if (!context) {
    context = new AudioContext();
    volume = context.createGain();
    volume.connect(context.destination);
    context.addEventListener("statechange", () => follow(settings, cue));
  }
  context.resume().catch(() => {});
  follow(settings, cue);
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => playsHere() && context?.state !== "running" && unlock());

export function follow(latestSettings, latestCue) {
  settings = latestSettings;
  cue = latestCue;
  const canPlay = playsHere() && context?.state === "running";
  document.getElementById("needs-tap").hidden = canPlay || !playsHere();
  if (chant && (!canPlay || chant.startsAt !== cue?.start_ms)) {
    chant.source?.stop();
    chant = null;
  }
  if (!canPlay) return;
  volume.gain.value = (settings.volume / 100) ** 2;
  if (cue && !chant && boxTime() < cue.end_ms) joinChant(cue);
  for (const name of document.getElementById("screen").dataset.sounds.split(" ")) load(name, settings.tempo);
}

async function joinChant({ chant: name, tempo, start_ms }) {
  const joining = (chant = { startsAt: start_ms });
  const buffer = await load(name, tempo);
  const late = (boxTime() - start_ms) / 1000 + (context.outputLatency || context.baseLatency || 0);
  if (chant === joining && buffer && late < buffer.duration) joining.source = start(buffer, late);
}

export async function playMoment(moment) {
  if (!moment.sound) return;
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
  if (!playsHere() || context?.state !== "running" || chant) return;
  const buffer = await load(moment.sound, settings.tempo);
  if (buffer) start(buffer, 0);
}

function start(buffer, late) {
  const source = context.createBufferSource();
  source.buffer = buffer;
  source.connect(volume);
  source.start(context.currentTime + Math.max(0, -late), Math.max(0, late));
  return source;
}

function load(name, tempo) {
  if (buffers.get(name)?.tempo !== tempo) {
    const buffer = fetch(`/sounds/${name}.wav?tempo=${tempo}`)
      .then((response) => response.arrayBuffer())
      .then((bytes) => context.decodeAudioData(bytes))
      .catch(() => void buffers.delete(name));
    buffers.set(name, { tempo, buffer });
  }
  return buffers.get(name).buffer;
}
