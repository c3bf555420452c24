// The sheet that opens over a screen. It follows the table, but only a person closes it.

import { morph } from "./morph.js";

const dialog = document.getElementById("sheet");
const body = document.getElementById("sheet-body");
let trail = [];
let shown = null;
let isLoading = false;
let isStale = false;
let drawn = () => {};

export const onSheetDrawn = (callback) => (drawn = callback);

export function openSheet(address) {
  trail = dialog.open ? [...trail, address] : [address];
  if (!dialog.open) {
    shown = null;
    body.replaceChildren();
    dialog.showModal();
  }
  refreshSheet();
}

export function closeSheet() {
  dialog.close();
}

export function backOneSheet() {
  trail.pop();
  if (trail.length) refreshSheet();
  else closeSheet();
}

export async function refreshSheet() {
  isStale = true;
  if (!dialog?.open || isLoading) return;
  isLoading = true;
  while (isStale && dialog.open) {
    isStale = false;
    document.getElementById("sheet-back").hidden = trail.length < 2;
    const address = trail.at(-1);
    const { html, problem } = await load(address);
    if (address === trail.at(-1)) draw(address, html, problem);
  }
  isLoading = false;
}

async function load(address) {
  try {
    const response = await fetch(`/sheets/${address}`, { signal: AbortSignal.timeout(8000) });
    return response.ok ? { html: await response.text() } : { problem: (await response.json()).error };
  } catch {
    // What is already on the sheet may hold typed text, so it stays.
    return address === shown ? {} : { problem: "Waiting for the referee…" };
  }
}

function draw(address, html, problem) {
  const isAnotherSheet = address !== shown;
  if (isAnotherSheet || problem) body.replaceChildren();
  if (problem) {
    body.innerHTML = '<h2 id="sheet-title">Rats!</h2><p class="centred"></p>';
    body.lastChild.textContent = problem;
  } else if (html) {
    morph(body, html);
  }
  if (isAnotherSheet) {
    body.scrollTop = 0;
    if (shown) body.focus({ preventScroll: true });
  }
  shown = address;
  drawn();
}

document.getElementById("sheet-close")?.addEventListener("click", closeSheet);
document.getElementById("sheet-back")?.addEventListener("click", backOneSheet);
dialog?.addEventListener("click", (event) => event.target === dialog && closeSheet());
