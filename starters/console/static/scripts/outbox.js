// What an operator has sent, until the transcript shows it. It outlasts the page, and each entry goes under one
// id however often it is tried, from however many tabs, so the server takes it once.

import { refresh } from "./page.js";
import { call } from "./problems.js";

const PREFIX = `outbox ${document.body.dataset.operator} `;
const RETRY_MS = 2000;
// Words this old may no longer fit the conversation, so they wait for their writer to say so.
const STALE_MS = 15 * 60_000;

// By session, since each conversation's entries go in order.
const lanes = new Map();
const requests = new Map();
export const progress = new Map();

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const announce = () => document.dispatchEvent(new Event("outbox"));

/** Oldest first. An entry gains `sent` or `problem` when the server has answered, and `isLate` until it does. */
export function entries() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.map((key) => JSON.parse(localStorage[key])).sort((one, other) => one.at - other.at);
}

function save(entry) {
  localStorage[PREFIX + entry.id] = JSON.stringify(entry);
  announce();
}

/** `route` is `messages`, `notes` or `files`, and `fields` its body. Returns the entry's id. */
export function send({ session, who, route, fields, text = fields.text }, file) {
  const at = Math.max(Date.now(), (entries().at(-1)?.at ?? 0) + 1);
  const entry = { id: newId(), at, session, who, route, fields, text, filename: file?.name };
  if (file) files("put", file, entry.id);
  save(entry);
  drain(session);
  return entry.id;
}

export function discard(id) {
  localStorage.removeItem(PREFIX + id);
  requests.get(id)?.abort();
  files("delete", id);
  announce();
}

/** The server remembers a refusal by its id, so only an entry whose fate is unknown keeps its own. */
export async function retry({ problem, ...entry }) {
  if (problem.code === "stale") {
    save({ ...entry, at: Date.now() });
    return drain(entry.session);
  }
  const file = entry.filename && (await files("get", entry.id));
  discard(entry.id);
  send(entry, file);
}

/** Resolves when the server has answered all of a session's entries. */
export function drain(session) {
  const next = () => entries().find((entry) => entry.session === session && !entry.sent && !entry.problem);
  async function work() {
    for (let entry; (entry = next()); ) await attempt(entry);
    lanes.delete(session);
  }
  if (next() && !lanes.has(session)) lanes.set(session, work());
  return lanes.get(session);
}

// No answer, a server in trouble, or a sign-in that the operator can renew.
const isPassing = ({ status, code }) => [0, 401, 429].includes(status) || status >= 500 || code === "csrf";

async function attempt(entry) {
  const { id } = entry;
  const { problem } = await (Date.now() - entry.at > STALE_MS ? { problem: { code: "stale" } } : post(entry));
  requests.delete(id);
  if (!(PREFIX + id in localStorage)) return;
  if (!problem) {
    save({ ...entry, sent: true });
    refresh();
  } else if (isPassing(problem)) {
    save({ ...entry, isLate: true });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  } else {
    save({ ...entry, problem });
    refresh();
  }
}

async function post({ id, session, route, fields, filename }) {
  const { signal } = requests.set(id, new AbortController()).get(id);
  let body = { ...fields, message_id: id };
  if (filename) {
    const file = await files("get", id);
    if (!file || signal.aborted) return { problem: { code: "file_gone" } };
    const parts = Object.entries({ ...body, file });
    body = new FormData();
    for (const part of parts) body.set(...part);
  }
  const onProgress = (share) => filename && (progress.set(id, share), announce());
  return call("POST", `/api/sessions/${session}/${route}`, body, { signal, onProgress });
}

const outcome = (request) => new Promise((resolve) => (request.onsuccess = request.onerror = () => resolve(request.result)));
const opening = indexedDB.open("prosa-outbox");
opening.onupgradeneeded = () => opening.result.createObjectStore("files");
const database = outcome(opening);

/** Files do not fit `localStorage`. Calls take effect in their order. */
async function files(method, ...values) {
  return outcome((await database).transaction("files", "readwrite").objectStore("files")[method](...values));
}

function drainAll() {
  for (const entry of entries()) {
    if (entry.sent && Date.now() - entry.at > STALE_MS) discard(entry.id);
    else drain(entry.session);
  }
}

addEventListener("storage", () => {
  for (const [id, request] of requests) if (!(PREFIX + id in localStorage)) request.abort();
  announce();
});
// Another tab may have closed with entries on their way.
document.addEventListener("patched", drainAll);
drainAll();
