// The chat: either it follows the server's view of the conversation, or it sends. Never both at once,
// so a view is always newer than the last answer and simply takes the place of what was drawn.

import { dequeue, queue, unsent } from "./outbox.js";
import { $, draw, drawDraft, follow, notify, words } from "./screen.js";
import { storedHere } from "./storage.js";
import { readUntil, showUnread } from "./unread.js";
import { Refusal, feed, say, token, visitor } from "./wire.js";

const LONGEST_PAUSE_MS = 10_000;
const typed = storedHere("typed");
const isEmbedded = parent !== window;
const hasKeyboard = matchMedia("(pointer: fine)").matches;

let view = { status: "bot", lines: [], choices: [] };
// The exchange at a private context's gate. The server keeps only its last line, and no typed code.
let atGate = [];
let listening = new AbortController();
let wake = () => {};
let isShown = !isEmbedded;
let failures = 0;

const isAtGate = () => ["email", "code"].includes(view.status);
const isAtCode = () => view.status === "code";
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const line = (author, text) => ({ id: newId(), author, text, at: new Date().toISOString() });

function redraw() {
  draw({ ...view, lines: [...atGate, ...view.lines, ...unsent], choices: unsent.length ? [] : view.choices });
}

function pause(ms) {
  return new Promise((resolve) => {
    wake = resolve;
    if (ms < Infinity) setTimeout(resolve, ms);
  });
}

function interrupt() {
  listening.abort();
  wake();
}

const countUnread = () => showUnread(view.lines, isShown && !document.hidden);

function adopt(next) {
  const [before, last] = [view.lines, next.lines.at(-1)];
  view = next;
  atGate = isAtGate() ? [...atGate, ...before] : [];
  if (last && atGate.at(-1)?.text === last.text) atGate.pop();
  countUnread();
  redraw();
}

async function listen() {
  listening = new AbortController();
  for await (const [, next] of feed(listening)) {
    if (unsent.length) return;
    failures = 0;
    if ($("notice").textContent === words.offline) notify(null);
    adopt(next);
  }
  // A feed ends at once for someone who has yet to write in this context.
  if (!unsent.length) await pause(view.lines.length ? 1000 : 60_000);
}

// A repeat carries the same id, so the server takes the message once however often this runs.
async function sendNext() {
  const [sent] = unsent;
  let draft = "";
  drawDraft(view.status === "human" ? null : draft);
  try {
    for await (const [name, data] of say(sent)) {
      if (name === "done") {
        failures = 0;
        if ([words.offline, words.slow_down].includes($("notice").textContent)) notify(null);
        dequeue();
        view.lines.push({ ...sent, pending: false }, ...(data.reply ? [line("bot", data.reply)] : []));
        view.choices = data.choices;
        return redraw();
      }
      if (name !== "error") drawDraft((draft = name === "delta" ? draft + data.text : ""));
    }
    throw new Error("The stream ended before the answer");
  } finally {
    drawDraft(null);
  }
}

function giveBack(status) {
  $("text").value = [dequeue().text, $("text").value].join("\n").trim();
  fitComposer();
  notify(status === 403 ? "pair_first" : "refused");
  redraw();
}

async function recover(error, wasSending) {
  const status = error instanceof Refusal ? error.status : 0;
  if (status === 401 && !failures++) return;
  if (!wasSending && unsent.length) return;
  if (wasSending && [400, 403, 404, 413, 422].includes(status)) return giveBack(status);
  if (status === 429 && wasSending) notify("slow_down");
  else if (failures || wasSending) notify("offline");
  await pause(error.waitMs || Math.min(250 * 2 ** failures++, LONGEST_PAUSE_MS) * (1 + Math.random() / 2));
}

async function run() {
  for (;;) {
    const isSending = unsent.length > 0;
    try {
      if (isSending) await sendNext();
      else if (token()) await listen();
      else {
        adopt({ status: "bot", lines: [], choices: [] });
        await pause(Infinity);
      }
    } catch (error) {
      await recover(error, isSending);
    }
  }
}

function send(text, attachment) {
  // A pairing code is stored nowhere, and a file is too large to be.
  queue({ ...line("customer", text), ...attachment, pending: true }, { keep: !attachment && !isAtCode() });
  redraw();
  follow();
  interrupt();
}

function faultOf({ name, size }) {
  if (!$("file").accept.split(",").some((ending) => name.toLowerCase().endsWith(ending))) return "wrong_type";
  if (size > Number(document.body.dataset.maxBytes)) return "too_large";
  return size ? null : "empty_file";
}

function attach(uploads) {
  for (const upload of uploads) {
    const file = { name: upload.name, is_image: upload.type.startsWith("image/") };
    if (faultOf(upload)) notify(faultOf(upload));
    else send("", { file, upload });
  }
}

function fitComposer() {
  typed.set(isAtCode() ? null : $("text").value);
  $("text").style.height = "auto";
  $("text").style.height = `${$("text").scrollHeight}px`;
}

$("composer").onsubmit = (event) => {
  event.preventDefault();
  const text = $("text").value.trim();
  if (text.length > Number(document.body.dataset.max)) return notify("too_long");
  notify(null);
  if (text) send(text);
  $("text").value = "";
  $("text").focus();
  fitComposer();
};
$("text").oninput = fitComposer;
$("text").onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) $("composer").onsubmit(event);
};
$("attach").onclick = () => $("file").click();
$("file").onchange = () => {
  notify(null);
  attach($("file").files);
  $("file").value = "";
};
// Text copied from a document comes with a picture of itself.
$("text").onpaste = ({ clipboardData }) => {
  if (!clipboardData.getData("text")) attach(clipboardData.files);
};
document.ondragover = (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
};
document.ondrop = (event) => {
  if (event.dataTransfer.files.length) event.preventDefault();
  attach(event.dataTransfer.files);
};
$("scroller").onclick = (event) => {
  // The second click of a double click may land on the next question's buttons.
  if (!event.target.matches(".choices button") || event.detail > 1) return;
  send(event.target.textContent);
  if (hasKeyboard) $("text").focus();
};

addEventListener("online", () => wake());
addEventListener("storage", ({ key }) => {
  if (key === visitor.key) interrupt();
  if (key === readUntil.key) showUnread(view.lines, false);
});
addEventListener("beforeunload", (event) => unsent.some(({ upload }) => upload) && event.preventDefault());
document.addEventListener("visibilitychange", () => {
  countUnread();
  // A phone that slept has dropped the connection without saying so.
  if (!document.hidden) interrupt();
});

const close = () => parent.postMessage({ prosa: "close" }, "*");
addEventListener("message", ({ source, data }) => {
  if (!isEmbedded || source !== parent || data?.prosa !== "shown") return;
  isShown = data.shown;
  $("close").hidden = false;
  countUnread();
  if (isShown) follow();
  if (data.focus && hasKeyboard) $("text").focus();
});
addEventListener("keydown", ({ key }) => key === "Escape" && isEmbedded && close());
$("close").onclick = close;

if (!isEmbedded && hasKeyboard) $("text").focus();
$("text").value = typed.get() ?? "";
if ($("text").value) fitComposer();
if (unsent.length) redraw();
run();
