// Writing: drafts that outlast a change of conversation, and Enter to put one in the outbox.

import { bodyOf } from "./actions.js";
import { expectWriting } from "./keys.js";
import { send } from "./outbox.js";

const restored = new WeakSet();
export const boxOf = (mode) => document.querySelector(`#${mode} textarea`);
export const modeOf = () => document.querySelector("[name=mode]:checked")?.value;

export function keep(box) {
  if (box.value) sessionStorage.setItem(box.dataset.draft, box.value);
  else sessionStorage.removeItem(box.dataset.draft);
}

function choose(mode) {
  document.querySelector(`[name=mode][value=${mode}]`).checked = true;
  return boxOf(mode);
}

function restoreDrafts() {
  for (const box of document.querySelectorAll("[data-draft]")) {
    if (restored.has(box)) continue;
    restored.add(box);
    box.value ||= sessionStorage.getItem(box.dataset.draft) ?? "";
    // Whoever left a note half written must not finish it in the reply.
    if (box.value && box === boxOf("note")) choose("note");
  }
}

/** Puts a form with `data-sends="ROUTE"` in the outbox, and returns its entry's id. */
export function post(form, file) {
  const { session, who } = form.closest(".conversation").dataset;
  const { file: _, ...fields } = bodyOf(form);
  const id = send({ session, who, route: form.dataset.sends, fields, text: form.dataset.text }, file);
  document.getElementById("transcript").scrollTo(0, 0);
  return id;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!["messages", "notes"].includes(form.dataset.sends)) return;
  event.preventDefault();
  const box = form.querySelector("[data-draft]");
  if (!box) return (post(form), form.closest("dialog").close());
  if (box.value.trim()) post(form);
  box.value = "";
  keep(box);
  box.focus();
});

document.addEventListener("input", ({ target }) => target.dataset.draft && keep(target));

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !target.dataset.draft) return;
  if (matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  target.form.requestSubmit();
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[name=mode]")) return;
  boxOf(target.value)?.focus();
  expectWriting();
});

document.addEventListener("done", ({ detail: { form } }) => {
  if ("thenReply" in form.dataset && boxOf("reply")) choose("reply").focus();
});

// Drafts must not await whoever signs in next.
document.addEventListener("submit", ({ target }) => target.matches("[data-api$='sign-out']") && sessionStorage.clear());

document.addEventListener("patched", restoreDrafts);
restoreDrafts();
