// Connects the parts. The page holds no rules: it shows what the referee sends, and sends what is tapped.

import { keepAwake, isAwake } from "./awake.js";
import { followCue, followDeadline } from "./beat.js";
import { boxTime, syncClock } from "./clock.js";
import { listenForSlaps } from "./keys.js";
import { say, toast } from "./messages.js";
import { morph } from "./morph.js";
import { post } from "./outbox.js";
import { onSheetDrawn, openSheet, refreshSheet } from "./sheet.js";
import * as sound from "./sound.js";
import { connect } from "./stream.js";
import { forgetStalePick, listenForTaps } from "./taps.js";

const MOMENT_IS_FRESH_MS = 1500;
const screen = document.getElementById("screen");
let latest = null;
let lastMoment;
let lastScene = describeScene();

function describeScene() {
  return [...screen.querySelectorAll("h1, .status.warning, [data-announce]")].map((part) => part.innerText).join(". ");
}

function show(update) {
  latest = update;
  morph(screen, update.html);
  forgetStalePick();
  followTime();
  showSwitches();
  refreshSheet();

  const { moment } = update;
  // What had happened before this page first looked is not news, so a reload replays nothing.
  const isNews = moment && lastMoment !== undefined && moment.at_ms !== lastMoment;
  lastMoment = moment?.at_ms ?? null;
  const scene = describeScene();
  say([isNews && moment.text, scene !== lastScene && scene].filter(Boolean).join(" "));
  lastScene = scene;
  if (isNews && boxTime() - moment.at_ms < MOMENT_IS_FRESH_MS) sound.playMoment(moment);
}

function followTime() {
  if (!latest) return;
  followCue(latest.cue);
  followDeadline(latest.deadline_ms);
  sound.follow(latest.sound, latest.cue);
}

const setOption = (option, value) => post("/api/commands", { type: "set_option", option, value });

function becomeLoudspeaker() {
  sound.unlock();
  setOption("loudspeaker", sound.deviceName).then((answer) => answer && toast("This device is the table's loudspeaker."));
}

const switches = {
  speaker: { flip: () => (sound.tableHasLoudspeaker() ? openSheet("sound") : becomeLoudspeaker()) },
  loudspeaker: { isOn: sound.isLoudspeaker, flip: becomeLoudspeaker },
  also: { isOn: sound.isOptedIn, flip: () => sound.optIn(!sound.isOptedIn()) },
  awake: { isOn: isAwake, flip: () => keepAwake(!isAwake()) },
};

function showSwitches() {
  for (const element of document.querySelectorAll("[data-local-action]")) {
    const { isOn } = switches[element.dataset.localAction];
    if (isOn) element.setAttribute("aria-pressed", isOn());
  }
  document.documentElement.classList.toggle("heard", sound.isTableAudible());
}

listenForTaps((name) => {
  switches[name].flip();
  showSwitches();
});
listenForSlaps();
onSheetDrawn(showSwitches);
connect(screen.dataset.mode, show, () => syncClock(followTime));

if (screen.dataset.mode === "tv") {
  // It has no controls, so the whole screen is the one tap that a browser needs for sound and staying awake.
  addEventListener("click", () => {
    keepAwake(true);
    if (!sound.tableHasLoudspeaker()) becomeLoudspeaker();
  });
}
