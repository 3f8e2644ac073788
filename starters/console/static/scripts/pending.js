// Showing the outbox: as bubbles at the end of their conversation, and from any page if one was refused.

import { discard, entries, progress, retry } from "./outbox.js";
import { patchChildren } from "./patch.js";
import { wording } from "./problems.js";

const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

function bubble(entry) {
  const item = copyOf("pending-message");
  item.id = `pending-${entry.id}`;
  item.classList.add(entry.route === "notes" ? "note" : "operator");
  item.dataset.state = entry.problem ? "refused" : entry.isLate && !entry.sent ? "late" : "sending";
  item.querySelector("p").textContent = [entry.filename, entry.text].filter(Boolean).join("\n");
  item.querySelector(".problem").textContent = entry.problem ? wording(entry.problem) : "";
  const bar = item.querySelector("progress");
  bar.value = progress.get(entry.id) ?? 0;
  bar.hidden = !entry.filename || Boolean(entry.problem || entry.sent);
  item.querySelector("[data-cancel]").hidden = bar.hidden && item.dataset.state !== "late";
  return item;
}

function warning(entry) {
  const link = copyOf("unsent-message");
  link.href = `/console/sessions/${entry.session}`;
  link.append(wording({ code: "unsent", name: entry.who }));
  return link;
}

function fill(id, children) {
  const place = document.getElementById(id);
  if (!place) return;
  const fresh = place.cloneNode();
  fresh.append(...children);
  patchChildren(place, fresh);
}

function draw() {
  const landed = entries().find(({ id }) => document.querySelector(`[data-command="${id}"]`));
  if (landed) return discard(landed.id);
  const open = document.querySelector(".conversation")?.dataset.session;
  fill("pending", entries().filter(({ session }) => session === open).map(bubble));
  fill("unsent", entries().filter(({ session, problem }) => problem && session !== open).map(warning));
}

document.addEventListener("click", ({ target }) => {
  const entry = entries().find(({ id }) => target.closest(`#pending-${id}`));
  if (entry && target.matches("[data-retry]")) retry(entry);
  if (entry && target.matches("[data-discard], [data-cancel]")) discard(entry.id);
});

for (const type of ["outbox", "patched"]) document.addEventListener(type, draw);
draw();
