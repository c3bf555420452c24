// A thumb is aimed at a place. For a second after one control has left a place, no other is live there.
// This goes by where things are drawn, so it holds for any template and whoever caused the change.

import { meaningOf, visibleControls } from "./controls.js";

const SETTLE_MS = 1000;
const THUMB_PX = 18;
const SLIVER_PX = 4;

// What a thumb may still be on its way to: { place, meaning, until }.
let ghosts = [];
let timer;

const survey = () => visibleControls().map((control) => ({ control, place: control.getBoundingClientRect(), meaning: meaningOf(control) }));

function shared(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return right - left > SLIVER_PX && bottom - top > SLIVER_PX ? { left, top, right, bottom } : null;
}

export const underThumb = ({ clientX: x, clientY: y }) => ({ left: x - THUMB_PX, top: y - THUMB_PX, right: x + THUMB_PX, bottom: y + THUMB_PX });

export const isUnsettled = (place, meaning) =>
  ghosts.some((ghost) => ghost.until > performance.now() && ghost.meaning !== meaning && shared(ghost.place, place));

// Runs `change`, which nobody at this device has just asked for.
export function redraw(change) {
  const before = survey();
  change();
  const after = survey();
  const hasStayed = (old) => after.some(({ place, meaning }) => meaning === old.meaning && place.x === old.place.x && place.y === old.place.y);
  for (const { place, meaning } of before.filter((old) => !hasStayed(old))) haunt(place, meaning);
  showSettling();
}

// A sheet that someone opens is no surprise to them, so only the spot that they tapped waits.
// With no meaning, the tapped control waits too.
export function noteTap(thumb, place, meaning) {
  haunt((thumb && shared(thumb, place)) ?? place, meaning);
}

function haunt(place, meaning) {
  ghosts.push({ place, meaning, until: performance.now() + SETTLE_MS });
}

export function showSettling() {
  const now = performance.now();
  ghosts = ghosts.filter((ghost) => ghost.until > now);
  for (const control of document.querySelectorAll("[aria-disabled]")) control.removeAttribute("aria-disabled");
  clearTimeout(timer);
  if (!ghosts.length) return;
  // A slap cannot wait.
  const waiting = survey().filter(({ control, place, meaning }) => !control.dataset.pad && isUnsettled(place, meaning));
  for (const { control } of waiting) control.setAttribute("aria-disabled", "true");
  timer = setTimeout(showSettling, Math.ceil(ghosts[0].until - now));
}

addEventListener("toggle", showSettling, true);
