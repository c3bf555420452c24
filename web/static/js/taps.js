// Turns taps into commands. An element says what it does:
//   data-command  the JSON to send, to data-post if that is given   data-sheet  a sheet to open
//   data-pair     two fields, filled in by tapping two elements     data-local-action  this device's own switch
//   data-once     a double tap counts once                          data-closes  close the sheet (or go "back")

import { toast } from "./messages.js";
import { post } from "./outbox.js";
import { backOneSheet, closeSheet, openSheet } from "./sheet.js";

const TAPPABLE = "button:is([data-command], [data-post], [data-sheet], [data-local-action]):enabled";
const DOUBLE_TAP_MS = 450;
const SAME_SPOT_PX = 30;

let touch = null;
let lastOnce = null;
let firstOfPair = null;

const isNear = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) < SAME_SPOT_PX;

export function listenForTaps(flipSwitch) {
  function act(element, does, event) {
    navigator.vibrate?.(12);
    if (["once", "closes", "sheet"].some((key) => key in does)) lastOnce = event;
    if (does.sheet) openSheet(does.sheet);
    else if (does.localAction) flipSwitch(does.localAction);
    else if (does.pair) pick(element, does);
    else send(element, does, JSON.parse(does.command ?? "{}"));
  }

  // What an element meant when the finger landed is what is sent, whatever has been drawn since.
  addEventListener("pointerdown", (event) => {
    const element = event.target.closest(TAPPABLE);
    touch = element && { element, does: { ...element.dataset }, event };
  });

  addEventListener("pointerup", (event) => {
    if (!touch || event.button || !isNear(event, touch.event)) return;
    // If the element has gone or been covered, no click will follow.
    if (touch.element.contains(document.elementFromPoint(touch.event.clientX, touch.event.clientY))) return;
    if (!isEcho(event)) act(touch.element, touch.does, event);
    touch = null;
    lastOnce = event;
  });

  addEventListener("click", (event) => {
    if (isEcho(event)) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    const element = event.target.closest(TAPPABLE);
    if (element) act(element, event.detail && touch?.element === element ? touch.does : element.dataset, event);
    else if (event.target.closest("#sheet-close, #sheet-back") || event.target.id === "sheet") lastOnce = event;
    touch = null;
  }, true);

  addEventListener("focusin", (event) => event.target.matches("input[name=name]") && event.target.select());
  addEventListener("submit", (event) => {
    event.preventDefault();
    send(event.target, { ...event.target.dataset, once: "" }, filledIn(event.target));
  });
  // Everything else on a sheet applies at once, so typed text does too when its field is left.
  addEventListener("change", ({ target }) => target.type === "text" && post("/api/commands", filledIn(target.form)));
}

// The second half of a double tap, which would land on whatever the first has put there.
function isEcho(event) {
  const isPointer = event.type === "pointerup" || event.detail > 0;
  return isPointer && lastOnce && event.timeStamp - lastOnce.timeStamp < DOUBLE_TAP_MS && isNear(event, lastOnce);
}

async function send(element, does, command) {
  if ("once" in does && "localPending" in element.dataset) return;
  const { closes, saved } = does;
  const isForm = element.matches("form");
  const leave = () => closes !== undefined && (closes === "back" ? backOneSheet() : closeSheet());
  // A form stays until it is accepted, so that a refusal loses nothing typed.
  if (!isForm) leave();
  element.dataset.localPending = "";
  const answer = await post(does.post ?? "/api/commands", command);
  delete element.dataset.localPending;
  if (answer && isForm && element.isConnected) leave();
  if (answer && saved) toast(saved);
}

function pick(element, does) {
  const first = firstOfPair;
  firstOfPair = null;
  delete first?.element.dataset.localPicked;
  if (first?.element === element && first.command === does.command) return;
  if (first?.command === does.command) {
    const [one, other] = does.pair.split(" ");
    send(element, does, { ...JSON.parse(does.command), [one]: Number(first.value), [other]: Number(does.value) });
    return;
  }
  firstOfPair = { element, command: does.command, value: does.value };
  element.dataset.localPicked = "";
}

// Half a pair means nothing once the screen has moved on.
export function forgetStalePick() {
  if (!firstOfPair || firstOfPair.element.dataset.command === firstOfPair.command) return;
  delete firstOfPair.element.dataset.localPicked;
  firstOfPair = null;
}

function filledIn(form) {
  const command = JSON.parse(form.dataset.command);
  for (const input of form.querySelectorAll("input:not([type=checkbox]), input:checked")) {
    const value = "json" in input.dataset ? JSON.parse(input.value) : input.value;
    command[input.name] = Array.isArray(command[input.name]) ? [...command[input.name], value] : value;
  }
  return command;
}
