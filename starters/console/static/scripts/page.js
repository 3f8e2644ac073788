// Reading the page again: after a link, a filter, an action or a change on the server.

import { patch, patchAttributes } from "./patch.js";

// How often other conversations' changes may redraw the inbox.
const PACE_MS = 400;
// DynamoDB's indexes lag behind its items, so a list is read again this long after the last change.
const SETTLE_MS = [1200, 3000];
const RETRY_MS = 2000;
const POLL_MS = 3000;

const here = () => location.pathname + location.search;
const waiting = [];
let shown = here();
let holds = 0;
let reading = null;
let request = null;
let isStale = false;
let readAt = 0;
let paced = null;
let later = null;

/** Whether the page is about to change: the address has moved on, or an action is under way. */
export const isHeld = () => holds > 0 || shown !== here();
/** Whether the list is the one that the address names, even if the conversation beside it is not. */
export const isListReady = () => !holds && new URL(shown, location).search === location.search;

/** Keys wait until `work` is done. */
export async function hold(work) {
  holds++;
  try {
    await work();
  } finally {
    holds--;
    document.dispatchEvent(new Event("caught-up"));
  }
}

/** Resolves once the page shows what the server held after this call, or the read has failed. */
export function refresh() {
  // Not `reading` itself, which a busy inbox may never let end.
  const done = new Promise((resolve) => waiting.push(resolve));
  isStale = true;
  reading ??= (async () => {
    while (isStale) {
      isStale = false;
      readAt = performance.now();
      await read().catch(() => isStale || readLater(RETRY_MS));
    }
    reading = null;
  })();
  return done;
}

/** `news` starts with a session's id, or `*` for any. The open conversation is never kept waiting. */
export function changed(news) {
  const [id, isQuiet] = news.split(" ");
  // By the address, since that conversation may still be on its way.
  const isOpen = location.pathname.endsWith(id) || document.getElementById(`part-${id}`);
  if (isQuiet && !isOpen && !document.getElementById(`row-${id}`)) return;
  const pace = Number(document.querySelector("main").dataset.pace ?? PACE_MS);
  const wait = readAt + pace - performance.now();
  if (wait <= 0 || id === "*" || isOpen) refresh();
  else paced ??= setTimeout(() => ((paced = null), refresh()), wait);
  if (id !== "*") settle(pace);
}

/** Reads again until the lists must have caught up with a change. */
export const settle = (after = 0) => readLater(after + SETTLE_MS[0], ...SETTLE_MS.slice(1));

function readLater(delay, ...further) {
  clearTimeout(later);
  later = setTimeout(() => (refresh(), further.length && readLater(...further)), delay);
}

async function read() {
  const address = here();
  const answered = waiting.splice(0);
  request = new AbortController();
  try {
    const response = await fetch(address, { signal: AbortSignal.any([request.signal, AbortSignal.timeout(15_000)]) });
    const html = await response.text();
    if (address !== here()) return;
    if (response.status >= 500) throw new Error(`HTTP ${response.status}`);
    if (response.redirected || !response.ok) return location.reload();
    show(new DOMParser().parseFromString(html, "text/html"), address);
  } finally {
    if (address === here()) answered.forEach((resolve) => resolve());
    else waiting.push(...answered);
  }
}

function show(fresh, address) {
  document.title = fresh.title;
  patchAttributes(document.documentElement, fresh.documentElement);
  patch(document.body, fresh.body);
  shown = address;
  for (const type of ["patched", "caught-up"]) document.dispatchEvent(new Event(type));
}

// Some pages show things whose changes the stream does not announce.
setInterval(() => "polls" in document.querySelector("main").dataset && !document.hidden && !reading && refresh(), POLL_MS);

function follow() {
  // What is still on show is no longer what the address names, so nothing may act on it.
  const conversation = document.querySelector(".conversation");
  if (conversation) conversation.inert = !location.pathname.endsWith(conversation.dataset.session);
  for (const row of document.querySelectorAll("a.row")) {
    row.ariaCurrent = row.pathname === location.pathname ? "true" : null;
  }
  request?.abort();
  return refresh();
}

/** Without a page load, which would drop the stream and the browser's leave to play sound. */
export function go(address, how = "pushState") {
  if (new URL(address, location).href !== location.href) history[how](null, "", address);
  return follow();
}

const resetFilters = () => document.querySelector("[data-filters]")?.reset();

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/console']:not([download])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.href).then(() => document.activeElement.closest("[data-filters]") || resetFilters());
});

addEventListener("popstate", () => follow().then(resetFilters));

for (const type of ["input", "submit"]) {
  document.addEventListener(type, (event) => {
    const form = event.target.closest("[data-filters]");
    if (!form) return;
    event.preventDefault();
    if (!form.checkValidity()) return;
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    go(`${location.pathname}?${query}`, "replaceState");
  });
}
