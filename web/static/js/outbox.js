// Sends taps in order, again and again until each is answered. The referee applies each only once.
// They are stored until then, so they outlast a reload, a closed tab and a trip to the door.

import { setOffline, showKept, toast, toastDropped } from "./messages.js";
import { deviceName, forget, randomName, recallAll, remember } from "./stored.js";

const COMMANDS = "/api/commands";
const PRESSES = "/api/keys";
const TOLD_OF_KEPT = 20;
const RETRY_MS = 700;
const ANSWER_WITHIN_MS = 4000;
const UNAUTHORIZED = 401;

// Each has a key of its own, so that two tabs never overwrite each other's.
const waiting = recallAll("localStorage", "tap-").sort((a, b) => a.turn - b.turn);
let toldOf = [];
let isSending = false;
let changed = () => {};

export const waitingTaps = () => waiting;
export const onWaitingChanged = (callback) => (changed = callback);

// These three resolve to the answer, or to null if there is none but a refusal.
export const sendCommand = (command, about) => enqueue(COMMANDS, { ...command, id: randomName(), tap: { device: deviceName, told_of: toldOf } }, about);
export const sendPresses = (batch, label) => enqueue(PRESSES, batch, { label });

// Tried once: nobody wants a shutdown that they asked for ten minutes ago.
export async function ask(url, body) {
  const reply = await attempt(url, body);
  if (!reply?.ok) toast(reply?.answer.error ?? "The referee did not answer.");
  return reply?.ok ? reply.answer : null;
}

function enqueue(url, body, about) {
  const tap = { ...about, url, body, key: `tap-${randomName()}`, date: Date.now() };
  tap.turn = Math.max(tap.date, (waiting.at(-1)?.turn ?? 0) + 1);
  remember("localStorage", tap.key, tap);
  tap.answer = new Promise((resolve) => (tap.resolve = resolve));
  // Once it has had to wait, a refusal must say which tap it is about.
  tap.isFresh = !waiting.length;
  waiting.push(tap);
  sendWaiting();
  return tap.answer;
}

export async function sendWaiting() {
  show();
  if (isSending) return;
  isSending = true;
  while (waiting.length) {
    const [tap] = waiting;
    const reply = await attempt(tap.url, withWait(tap));
    const isAnswered = reply && reply.status !== UNAUTHORIZED;
    setOffline("outbox", !isAnswered);
    tap.isFresh &&= isAnswered;
    if (isAnswered) (reply.ok ? [tap] : fallingWith(tap)).forEach((each) => settle(each, reply));
    else await new Promise((wake) => setTimeout(wake, RETRY_MS));
  }
  isSending = false;
}

// The referee decides whether it is too late.
function withWait({ url, body, date }) {
  const waited_ms = Math.max(0, Date.now() - date);
  return url === COMMANDS ? { ...body, tap: { ...body.tap, waited_ms } } : { ...body, waited_ms };
}

// If the first slap of a scramble is refused, the second must not win it.
function fallingWith(tap) {
  const isSameScreen = (other) => other.url === PRESSES && other.body.screen === tap.body.screen;
  return tap.url === PRESSES && tap.label ? waiting.filter(isSameScreen) : [tap];
}

function settle(tap, { ok, answer }) {
  waiting.splice(waiting.indexOf(tap), 1);
  if (answer.counted) toldOf = [...toldOf, answer.counted].slice(-TOLD_OF_KEPT);
  forget("localStorage", tap.key);
  show();
  if (!ok && tap.label) {
    if (tap.isFresh) toast(answer.error);
    else toastDropped(tap.label, answer.error);
  }
  tap.resolve?.(ok ? answer : null);
}

function show() {
  showKept(waiting.filter((tap) => tap.label).length);
  changed();
}

async function attempt(url, body) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    });
    const { ok, status } = response;
    return { ok, status, answer: status === 413 ? { error: "That is far too long." } : await response.json() };
  } catch {
    return null;
  }
}
