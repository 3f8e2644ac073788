// Canned replies: / opens them, typing filters, the arrows choose, and Enter puts one in the reply.

import { openDialog } from "./actions.js";
import { boxOf, keep } from "./composer.js";

const dialog = () => document.getElementById("canned");
const options = () => [...dialog().querySelectorAll("[data-canned]")];
const offered = () => options().filter((option) => !option.hidden);
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function mark(chosen) {
  for (const option of options()) option.ariaCurrent = option === chosen ? "true" : null;
  chosen?.scrollIntoView({ block: "nearest" });
}

function filter(query) {
  for (const option of options()) option.hidden = !folded(option.textContent).includes(folded(query));
  mark(offered()[0]);
}

document.addEventListener("input", ({ target }) => {
  if (target === boxOf("reply") && target.value === "/" && dialog()) {
    target.value = "";
    keep(target);
    openDialog(dialog());
  } else if (dialog()?.contains(target)) filter(target.value);
});

document.addEventListener("reset", ({ target }) => dialog()?.contains(target) && filter(""));

document.addEventListener("keydown", (event) => {
  if (!event.target.matches("#canned input")) return;
  const position = offered().findIndex((option) => option.ariaCurrent);
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by) mark(offered().at((position + by) % offered().length));
  else if (event.key === "Enter") offered()[position]?.click();
  else return;
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const text = event.target.closest("[data-canned]")?.dataset.canned;
  const box = boxOf("reply");
  if (!text || !box) return;
  event.preventDefault();
  dialog().close();
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  keep(box);
  box.focus();
});
