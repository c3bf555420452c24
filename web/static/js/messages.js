// The page's own few words: a toast, the offline banner, and the screen reader's live region.

import { hasStorage } from "./stored.js";

const TOAST_MS = 4500;
const DROPPED_MS = 12000;
const toastElement = document.getElementById("toast");
// The labels of dropped taps, by the reason. They stay up whatever else is said meanwhile.
const dropped = new Map();
let passing = "";
let toastTimer, droppedTimer;

export function toast(text) {
  passing = text;
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(() => toast(""), TOAST_MS);
  showToast();
}

export function toastDropped(label, reason) {
  dropped.set(reason, new Set(dropped.get(reason)).add(label));
  clearTimeout(droppedTimer);
  droppedTimer = setTimeout(() => {
    dropped.clear();
    showToast();
  }, DROPPED_MS);
  showToast();
}

function showToast() {
  const lines = [...dropped].map(([reason, labels]) => `Not counted: ${[...labels].join(", ")}. ${reason}`);
  toastElement.textContent = [...lines, passing].join("\n").trim();
}

export function say(text) {
  // A new node each time, so that the same verdict twice running is read twice.
  if (text) document.getElementById("announcer").replaceChildren(Object.assign(document.createElement("span"), { textContent: text }));
}

const brokenLinks = new Set();

export function setOffline(link, isBroken) {
  if (isBroken) brokenLinks.add(link);
  else brokenLinks.delete(link);
  document.getElementById("offline").hidden = !brokenLinks.size;
  document.documentElement.classList.toggle("offline", brokenLinks.size > 0);
}

export function showKept(count) {
  const taps = count === 0 ? "Your taps are" : count === 1 ? "Your tap is" : `Your ${count} taps are`;
  document.getElementById("kept").textContent = `${taps} kept ${hasStorage ? "until it is back" : "while this page stays open"}.`;
}
