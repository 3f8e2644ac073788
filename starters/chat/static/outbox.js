// The messages that the server has not answered yet. Each keeps its id, so after a reload, or from a
// second tab, it is still taken once.

import { storedHere } from "./storage.js";

const kept = storedHere("unsent");
const read = () => JSON.parse(kept.get() || "[]");
const write = (lines) => kept.set(lines.length ? JSON.stringify(lines) : null);

export const unsent = read();

export function queue(line, { keep }) {
  unsent.push(line);
  if (keep) write([...read(), line]);
}

export function dequeue() {
  const line = unsent.shift();
  write(read().filter(({ id }) => id !== line.id));
  return line;
}
