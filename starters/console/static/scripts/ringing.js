// A sound and a desktop notice: for a handoff, a transfer, and a message from one's own customer.

import { holdsTheStream } from "./live.js";

const loadedAt = Number(document.body.dataset.now);
const calls = () => [...document.querySelectorAll("#calls li")];
const met = new Set(calls().map((call) => call.dataset.call));
const allow = () => document.getElementById("allow-notices");
const audio = new AudioContext();

function chime() {
  if (audio.state !== "running" || document.documentElement.dataset.sound === "off") return;
  [660, 880].forEach((frequency, position) => {
    const at = audio.currentTime + position * 0.14;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, at).exponentialRampToValueAtTime(0.001, at + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.5);
  });
}

function notify(call) {
  if (window.Notification?.permission !== "granted") return;
  const { session } = call.dataset;
  const notice = new Notification(call.title, { body: call.textContent, tag: session });
  notice.onclick = () => {
    window.focus();
    location.assign(`/console/sessions/${session}`);
  };
}

function offerNotices() {
  if (allow()) allow().hidden = window.Notification?.permission !== "default";
}

document.addEventListener("patched", () => {
  offerNotices();
  const unmet = calls().filter((call) => !met.has(call.dataset.call));
  for (const call of unmet) met.add(call.dataset.call);
  // An old handoff becomes one of the newest when those after it are taken.
  const isNews = ({ dataset }) => !(Number(dataset.since) < loadedAt);
  const isInView = ({ dataset }) => location.pathname.endsWith(dataset.session) && document.hasFocus();
  const ringing = unmet.filter((call) => isNews(call) && !isInView(call));
  if (!ringing.length || !holdsTheStream()) return;
  chime();
  ringing.forEach(notify);
});

// A browser plays nothing until the person has touched the page.
for (const type of ["click", "keydown"]) {
  document.addEventListener(type, () => audio.resume(), { capture: true });
}

document.addEventListener("click", ({ target }) => {
  if (allow()?.contains(target)) Notification.requestPermission().then(offerNotices);
});

offerNotices();
