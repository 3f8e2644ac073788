// The visitor's token, and the calls to the server.

import { stored } from "./storage.js";

// The server pings a feed every 10 s, and ends a turn's stream after 30 s.
const SILENCE_MS = 35_000;
// Nothing is heard while a file goes up, which on a poor connection takes this long for each byte.
const UPLOAD_MS_A_BYTE = 0.05;
const base = document.body.dataset.context;

export const visitor = stored("prosa.visitor");
export const token = visitor.get;

export class Refusal extends Error {
  constructor(response) {
    super(`HTTP ${response.status}`);
    this.status = response.status;
    this.waitMs = 1000 * Number(response.headers.get("Retry-After"));
  }
}

async function call(path, options) {
  const used = token();
  const headers = { ...options?.headers, ...(used && { Authorization: `Bearer ${used}` }) };
  const response = await fetch(`${base}/${path}`, { ...options, headers, credentials: "omit", cache: "no-store" });
  if (response.ok) return response;
  if (response.status === 401 && token() === used) visitor.set(null);
  throw new Refusal(response);
}

// EventSource can neither POST nor send a token, and never notices a connection that has gone silent.
async function* events(path, options, controller = new AbortController(), uploadMs = 0) {
  const watch = (moreMs = 0) => setTimeout(() => controller.abort(), SILENCE_MS + moreMs);
  let watchdog = watch(uploadMs);
  try {
    const reader = (await call(path, { ...options, signal: controller.signal })).body.getReader();
    const decoder = new TextDecoder();
    let rest = "";
    for (let chunk; !(chunk = await reader.read()).done; ) {
      clearTimeout(watchdog);
      watchdog = watch();
      const frames = (rest + decoder.decode(chunk.value, { stream: true })).split("\n\n");
      rest = frames.pop();
      for (const frame of frames) {
        const [, name, data] = frame.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
        if (name) yield [name, JSON.parse(data)];
      }
    }
  } finally {
    clearTimeout(watchdog);
  }
}

export async function* say({ text, id, upload }) {
  if (!token()) {
    const issued = await (await call("visitors", { method: "POST" })).json();
    // Another tab may have been given one meanwhile.
    visitor.set(token() ?? issued.token);
  }
  if (upload) {
    const body = new FormData();
    body.set("message_id", id);
    body.set("file", upload);
    return yield* events("files", { method: "POST", body }, undefined, upload.size * UPLOAD_MS_A_BYTE);
  }
  const headers = { "Content-Type": "application/json" };
  yield* events("messages", { method: "POST", headers, body: JSON.stringify({ text, message_id: id }) });
}

export const feed = (controller) => events("feed", {}, controller);

export async function fileUrl(id) {
  return URL.createObjectURL(await (await call(`messages/${id}/file`)).blob());
}
