// Dialogs, and forms with `data-api="METHOD PATH"`, which are sent to the same routes that programs use.

import { drain, newId } from "./outbox.js";
import { go, hold, refresh, settle } from "./page.js";
import { call, tell, wording } from "./problems.js";
import { awaitText, dropKeys } from "./typeahead.js";

const busy = new WeakSet();
// What each form last tried to send and under which id, so that trying again cannot send it twice.
const attempts = new WeakMap();

const isBox = (field) => field.type === "checkbox";

function isChanged(field) {
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((it) => it.defaultSelected));
  return isBox(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

/** `a[]` makes a list and `a.b` an object. An option may have a `data-name` of its own.
 *  With `data-changes`, the body holds only what was changed. */
export function bodyOf(form) {
  const body = JSON.parse(form.dataset.with ?? "{}");
  const fields = [...form.querySelectorAll("[name]:enabled")];
  for (const field of fields) {
    const [name, member] = (field.selectedOptions?.[0]?.dataset.name ?? field.name).split(".");
    const value = field.type === "number" ? field.valueAsNumber : field.value;
    if (name.endsWith("[]")) {
      const list = (body[name.slice(0, -2)] ??= []);
      if (isBox(field) ? field.checked : value) list.push(value);
    } else if (isBox(field)) body[name] = field.checked;
    else if (member) value && ((body[name] ??= {})[member] = value);
    else if (value || field.dataset.ifEmpty !== "omit") body[name] = value || (field.dataset.ifEmpty ? null : value);
  }
  const nullers = [...form.querySelectorAll("[data-nulls]")];
  for (const box of nullers.filter((it) => it.checked)) body[box.dataset.nulls] = null;
  if (!("changes" in form.dataset)) return body;
  const changed = [...fields, ...nullers].filter(isChanged).map((it) => it.dataset.nulls ?? it.name.match(/[^.[]+/)[0]);
  const onlyChanged = (values) => Object.fromEntries(Object.entries(values).filter(([name]) => changed.includes(name)));
  // With the values that the form was opened with, the server can tell that someone else has changed one.
  return { ...onlyChanged(body), ...(form.dataset.was && { was: onlyChanged(JSON.parse(form.dataset.was)) }) };
}

function idFor(form, content) {
  if (attempts.get(form)?.content !== content) attempts.set(form, { content, id: newId() });
  return attempts.get(form).id;
}

async function send(form) {
  const [method, path] = form.dataset.api.split(" ");
  const body = form.querySelector("[type=file]") ? new FormData(form) : bodyOf(form);
  if ("once" in form.dataset) body.message_id = idFor(form, JSON.stringify(body));
  // A close or a transfer must not overtake the reply before it.
  await drain(form.closest(".conversation")?.dataset.session);
  return call(method, path, body);
}

function complain(form, problem) {
  dropKeys();
  const dialog = form.isConnected && form.closest("dialog");
  if (!dialog) return tell(problem);
  if (!dialog.open) dialog.showModal();
  form.querySelector(".problem").textContent = wording(problem, form);
}

async function submit(form) {
  const address = location.pathname;
  const { answer, problem } = await send(form);
  const isStillHere = () => address === location.pathname;
  if (!problem || (problem.status && problem.status < 500)) attempts.delete(form);
  if (problem) return refresh().then(() => complain(form, problem));
  form.closest("dialog")?.close();
  const next = form.dataset.thenOpen?.replace(/<(\w+)>/, (_, member) => answer[member]);
  const wasHere = isStillHere();
  settle();
  await (next && wasHere ? go(next) : refresh());
  if (next ? wasHere : isStillHere()) document.dispatchEvent(new CustomEvent("done", { detail: { form, answer } }));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (busy.has(form)) return;
  busy.add(form);
  form.ariaBusy = "true";
  const work = () => submit(form).finally(() => (busy.delete(form), (form.ariaBusy = null)));
  if (!form.closest("#inbox")) return work();
  // In the inbox people type ahead, and an open dialog would swallow their keys. A refusal opens it again.
  form.closest("dialog")?.close();
  hold(work);
  if ("thenReply" in form.dataset) awaitText();
});

export function openDialog(dialog) {
  for (const form of dialog.querySelectorAll("form")) form.reset();
  for (const place of dialog.querySelectorAll(".problem")) place.textContent = "";
  dialog.showModal();
  showChosenParts(dialog);
}

/** A `fieldset` with `data-when="ID=VALUE"` counts only while that control has that value. */
function showChosenParts(place) {
  for (const part of place.querySelectorAll("[data-when]")) {
    const [id, value] = part.dataset.when.split(/=(.*)/);
    part.hidden = part.disabled = document.getElementById(id).value !== value;
  }
}

// Before a form of filters is read.
document.addEventListener("input", ({ target }) => target.form && showChosenParts(target.form), { capture: true });

document.addEventListener("click", ({ target }) => {
  const { opens, toggles, dismiss } = target.closest("button")?.dataset ?? {};
  if (opens) openDialog(document.getElementById(opens));
  if (toggles) document.getElementById(toggles).toggleAttribute("open");
  if (dismiss !== undefined) target.closest("dialog").close();
});

// An answer that is given only once, such as a token, is shown in the dialog that the form names.
document.addEventListener("done", ({ detail: { form, answer } }) => {
  const dialog = document.getElementById(form.dataset.thenShow);
  if (!dialog) return;
  openDialog(dialog);
  const field = dialog.querySelector("[data-shows]");
  field.value = answer[field.dataset.shows];
  field.select();
});
