// Shortcuts. A key works the element whose `data-key` it is, and a letter of someone's text never does.

import { tell } from "./problems.js";
import { step } from "./rows.js";

export const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";
// A letter this soon after a key that opened a dialog makes a word of it: "entendi", not `e`.
const WORD_MS = 300;
// A key this soon after a `j` that found no next row was meant for that row.
const UNSEEN_MS = 500;

// Someone is writing, or thinks so. It outlasts their text box, which a redraw may take away.
let isWriting = false;
// The field of a dialog or a filter that is being filled in.
let field = null;
let opened = null;
let stuckAt = -Infinity;

export const expectWriting = () => (isWriting = true);

/** Does what a key does outside a text box. Returns whether that is all that it should do. */
export function press(key) {
  const dialog = document.querySelector("dialog[open]");
  if (key === "Escape") {
    [isWriting, field] = [false, null];
    if (dialog) return false;
    document.getElementById("details")?.removeAttribute("open");
    document.activeElement.blur();
    return false;
  }
  if (dialog) return beganAWord(dialog, key) && (dialog.close(), pause());
  if (key.length > 1 || document.activeElement.matches(TYPING)) return false;
  if (isWriting || field?.isConnected === false) return pause();
  if (key === " ") return false;
  if (key === "j" || key === "k") {
    stuckAt = step(key === "j" ? 1 : -1) ? -Infinity : performance.now();
    return true;
  }
  if (performance.now() - stuckAt < UNSEEN_MS) return pause("no_next_row");
  const control = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
  if (!control) return pause();
  if (control.matches(TYPING)) control.focus();
  else control.click();
  opened = control.dataset.opens ? { id: control.dataset.opens, at: performance.now() } : null;
  return true;
}

function beganAWord(dialog, key) {
  const isSoon = opened?.id === dialog.id && performance.now() - opened.at < WORD_MS;
  opened = null;
  return isSoon && /^[\p{Ll} ]$/u.test(key);
}

function pause(code = "shortcuts_paused") {
  isWriting = true;
  // Or the Enter that ends the sentence would press whatever has the focus.
  document.activeElement.blur();
  tell({ code }, { interrupts: false });
  return true;
}

document.addEventListener("focusin", ({ target }) => {
  field = target.matches(TYPING) ? target : null;
  if (target.matches("[data-draft]")) isWriting = true;
  else if (target.matches("a, button") && !target.closest("#composer")) isWriting = false;
});
document.addEventListener("submit", () => (field = null));
document.addEventListener("pointerdown", ({ target }) => {
  [isWriting, field] = [target.matches("[data-draft]"), target.matches(TYPING) ? target : null];
});
