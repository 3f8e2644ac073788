// Walking a list with j and k, though its rows move as customers are answered.

import { go, hold } from "./page.js";

const rows = () => [...document.querySelectorAll("a.row")];
// By the address, which is ahead of the page when keys come quickly.
const isOpen = (row) => row.pathname === location.pathname;
const isOwed = (row) => row?.matches(".owed");

// The open conversation's row, as it was last seen.
let seen = {};

function watch() {
  const position = rows().findIndex(isOpen);
  const place = location.pathname + document.querySelector(".rows")?.id;
  if (seen.place !== place) seen = { place };
  if (position >= 0) seen = { place, position, wasOwed: seen.wasOwed || isOwed(rows()[position]) };
}

function neighbour(by) {
  const all = rows();
  const position = all.findIndex(isOpen);
  // Once a customer is seen to, the next is whoever has waited longest.
  if (by > 0 && seen.wasOwed && !isOwed(all[position]) && all.some(isOwed)) return all.find(isOwed);
  if (position >= 0) return all[position + by];
  if (seen.position === undefined) return all[0];
  return all[Math.max(0, Math.min(seen.position + Math.min(by, 0), all.length - 1))];
}

function open(row) {
  row?.focus();
  row?.click();
  watch();
}

/** Returns whether there is a row to go to. */
export function step(by) {
  watch();
  const row = neighbour(by);
  const more = document.querySelector(".rows .more");
  if (row || by < 0 || !more) return (open(row), Boolean(row));
  const { search } = more;
  hold(() => go(location.pathname + search, "replaceState").then(() => open(neighbour(by))));
  return true;
}

document.addEventListener("patched", watch);
watch();
