// Keys 1 to 0 and the touch pads. This only reports when each was pressed: the referee judges.

import { post } from "./outbox.js";
import { randomName } from "./stored.js";

const GATHER_MS = 35;
// An event can be handled this long after its own time.
const INPUT_LAG_MS = 15;
const FELT_MS = 120;

let device = randomName();
let presses = [];
let timer = null;

export function listenForSlaps() {
  addEventListener("keydown", (event) => {
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
    const isForSomethingElse = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input");
    if (digit && !event.repeat && !isForSomethingElse) slap(Number(digit[1]) || 10, event);
  });
  // pointerdown, because only it comes once for each finger. A click with no pointer is the keyboard's.
  addEventListener("pointerdown", pressPad);
  addEventListener("click", (event) => event.detail || event.pointerType || pressPad(event));
  // The clock may stop while the page is hidden, and then it is not the same clock.
  document.addEventListener("visibilitychange", () => (device = randomName()));
}

function pressPad(event) {
  const pad = event.target.closest("[data-pad]");
  if (!pad) return;
  slap(Number(pad.dataset.pad), event);
  pad.dataset.localPending = "";
  setTimeout(() => delete pad.dataset.localPending, FELT_MS);
}

function slap(button, event) {
  if (!document.querySelector("[data-slaps]")) return;
  presses.push({ button, at_ms: event.timeStamp });
  timer ??= setTimeout(report, GATHER_MS);
}

async function report() {
  const batch = { device, presses, until_ms: performance.now() - INPUT_LAG_MS };
  presses = [];
  timer = null;
  if ((await post("/api/keys", batch))?.again) timer ??= setTimeout(report, GATHER_MS);
}
