// The page's own few words: a toast, the offline banner, and the screen reader's live region.

const TOAST_MS = 4500;
let toastTimer;

export function toast(text) {
  const clear = () => document.querySelectorAll("#toast, #sheet-toast").forEach((each) => (each.textContent = ""));
  clear();
  // An open dialog hides the rest of the page from a screen reader.
  document.getElementById(document.querySelector("dialog[open]") ? "sheet-toast" : "toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clear, TOAST_MS);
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
}
