// Sends taps in order, again and again until each is answered. A command's id makes that safe.

import { setOffline, toast } from "./messages.js";
import { randomName, recall, remember } from "./stored.js";

const COMMANDS = "/api/commands";
const RETRY_MS = 700;
const ANSWER_WITHIN_MS = 4000;
const waiting = recall("sessionStorage", "outbox") ?? [];
let sending = Promise.resolve();

// Resolves to the answer, or to null if it was refused.
export function post(url, body = {}) {
  return new Promise((answered) => {
    waiting.push({ url, body: url === COMMANDS ? { ...body, id: randomName() } : body, answered });
    save();
    sending = sending.then(sendAll);
  });
}

export const allSent = () => sending;

function save() {
  remember("sessionStorage", "outbox", waiting.filter(({ url }) => url === COMMANDS));
}

async function sendAll() {
  while (waiting.length) {
    const { url, body, answered } = waiting[0];
    const reply = await attempt(url, body);
    // Nobody wants a shutdown that they asked for ten minutes ago.
    const isWorthRetrying = url === COMMANDS || url === "/api/keys";
    setOffline("outbox", !reply && isWorthRetrying);
    if (!reply && isWorthRetrying) {
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
      continue;
    }
    waiting.shift();
    save();
    if (!reply?.ok) toast(reply?.answer.error ?? "The referee did not answer.");
    answered?.(reply?.ok ? reply.answer : null);
  }
}

async function attempt(url, body) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    });
    if (response.status === 413) return { ok: false, answer: { error: "That is far too long." } };
    return { ok: response.ok, answer: await response.json() };
  } catch {
    return null;
  }
}

sending = sendAll();
