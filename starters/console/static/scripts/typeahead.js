// Keys that come while the page is catching up wait in a text box, and act on the page that they were meant for.

import { expectWriting, press, TYPING } from "./keys.js";
import { isHeld, isListReady } from "./page.js";
import { tell } from "./problems.js";

// A real text box, so that accents, pasting and corrections work. These two stand there for their keys.
const MARKS = { Enter: "⏎", Escape: "␛" };
const box = document.getElementById("typeahead");

export const awaitText = () => (expectWriting(), box.focus());

/** After a failure, since they counted on its success. Nor is the rest of that text a string of shortcuts. */
export function dropKeys() {
  if (box.value) expectWriting();
  box.value = "";
}

// A browser leaves the focus there until it next draws the page.
const leaveClosedDialog = () => document.activeElement.closest("dialog:not([open])") && document.activeElement.blur();

function replay() {
  if (isHeld()) return;
  const keys = [...box.value];
  box.value = "";
  box.blur();
  while (keys.length && !isHeld()) {
    leaveClosedDialog();
    const mark = keys.shift();
    const key = Object.keys(MARKS).find((name) => MARKS[name] === mark) ?? mark;
    if (!press(key)) type(key);
  }
  if (!keys.length) return;
  box.value = keys.join("");
  box.focus();
}

/** What the browser would have done with the key. */
function type(key) {
  const field = document.activeElement;
  if (key === "Escape") return document.querySelector("dialog[open]")?.close();
  if (!field.matches(TYPING)) return;
  if (key === "Enter") {
    const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
    if (field.dispatchEvent(event)) field.form?.requestSubmit();
  } else if (!field.matches("select")) {
    field.value += key;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

document.addEventListener("keydown", (event) => {
  // Autofill raises an event that has no key.
  if (!event.isTrusted || !event.key || event.ctrlKey || event.metaKey || event.altKey) return;
  leaveClosedDialog();
  const [key, target] = [event.key, document.activeElement];
  const isPlain = target !== box && (target.matches(TYPING) || target.closest("dialog[open]"));
  // One may run down a list without waiting for each conversation.
  const isStep = "jk".includes(key) && !box.value && isListReady();
  if (!isHeld() || isPlain || isStep) return press(key) && event.preventDefault();
  const mark = !event.shiftKey && MARKS[key];
  if (!mark && key.length > 1 && key !== "Dead") return;
  box.focus();
  if (!mark) return;
  event.preventDefault();
  box.value += mark;
});

document.addEventListener("caught-up", replay);

// Whoever goes elsewhere meanwhile must not have those keys follow them.
function abandon({ target }) {
  if (!box.value || target === box) return;
  tell({ code: "keys_dropped", text: box.value });
  box.value = "";
}
document.addEventListener("pointerdown", abandon);
addEventListener("popstate", abandon);
