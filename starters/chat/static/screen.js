// Drawing the conversation. Text only ever becomes text nodes.

import { fileUrl } from "./wire.js";

export const $ = (id) => document.getElementById(id);
export const words = JSON.parse(document.body.dataset.words);

const LINK = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]'])/;
const scroller = $("scroller");
let drawn = [];
let following = true;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Someone who has scrolled up to read is left where they are.
scroller.addEventListener("scroll", () => {
  following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
});
const observer = new ResizeObserver(() => following && follow());
for (const part of [scroller, ...scroller.children]) observer.observe(part);

export function follow() {
  following = true;
  scroller.scrollTop = scroller.scrollHeight;
}

export function notify(word) {
  $("notice").textContent = word ? words[word] : "";
}

function linked(text) {
  const link = (href) => element("a", { href, target: "_blank", rel: "noopener noreferrer" }, href);
  return text.split(LINK).map((part, position) => (position % 2 ? link(part) : part));
}

function clock(at) {
  const date = new Date(at);
  const day = date.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  const text = date.toLocaleString(document.documentElement.lang, { ...day, hour: "numeric", minute: "2-digit" });
  return element("time", { dateTime: at }, text);
}

function attachment({ id, file, upload }) {
  const button = element("button", { type: "button", className: "file" }, file.name);
  let url;
  const load = async () => (url ??= upload ? URL.createObjectURL(upload) : await fileUrl(id));
  button.onclick = () =>
    load().then(
      (href) => element("a", { href, download: file.name }).click(),
      () => notify("no_file"),
    );
  if (file.is_image) {
    // One that cannot be shown stays a button.
    const image = element("img", { alt: file.name, onload: () => button.replaceChildren(image) });
    load().then((src) => (image.src = src), () => {});
  }
  return button;
}

function message(line) {
  const content = [...(line.file ? [attachment(line)] : []), element("span", { dir: "auto" }, ...linked(line.text))];
  return element(
    "div",
    {},
    element("span", { className: "author" }, words[line.author]),
    element("div", { className: "bubble" }, ...content, clock(line.at)),
  );
}

// What is already there stays in place, which keeps a selection and spares a screen reader from repeating it.
function drawLines(lines) {
  const ids = new Set(lines.map((line) => line.id));
  const spare = drawn.filter(({ line }) => !ids.has(line.id));
  const before = new Map(drawn.map((entry) => [entry.line.id, entry]));
  drawn = lines.map((line) => {
    // A line that the page drew by itself comes back from the server under another id.
    const isTwin = (entry) => !line.file && entry.line.author === line.author && entry.line.text === line.text;
    const twin = before.has(line.id) ? -1 : spare.findIndex(isTwin);
    const kept = twin < 0 ? before.get(line.id) : spare.splice(twin, 1)[0];
    return { line, node: kept?.node ?? message(line) };
  });
  for (const { node } of spare) node.remove();
  drawn.forEach(({ line, node }, position) => {
    const there = $("log").children[position];
    node.className = `message ${line.author}${line.pending ? " pending" : ""}`;
    if (node !== there) $("log").insertBefore(node, there ?? null);
  });
}

export function drawDraft(text) {
  $("draft").hidden = text === null;
  $("draft").firstChild.textContent = text ?? "";
}

export function draw({ status, lines, choices }) {
  $("welcome").hidden = lines.length > 0;
  $("ended").hidden = status !== "closed" || lines.at(-1)?.pending === true;
  if ($("status").dataset.status !== status) {
    $("status").dataset.status = status;
    $("status").textContent = words[["waiting", "human"].includes(status) ? status : "bot"];
    $("text").placeholder = words[`write_${status}`] ?? words.write;
    $("text").autocomplete = { email: "email", code: "one-time-code" }[status] ?? "off";
    $("attach").hidden = ["email", "code"].includes(status);
  }
  drawLines(lines);
  if ([...$("choices").children].map((button) => button.textContent).join("\n") !== choices.join("\n")) {
    $("choices").replaceChildren(...choices.map((choice) => element("button", { type: "button" }, choice)));
  }
}
