// How many of the operators' replies the visitor has not had on screen.

import { storedHere } from "./storage.js";

const title = document.title;
export const readUntil = storedHere("read");

export function showUnread(lines, isOnScreen) {
  const times = lines.filter(({ author }) => author === "operator").map(({ at }) => Date.parse(at));
  if (isOnScreen && times.length) readUntil.set(String(Math.max(...times)));
  const count = times.filter((at) => at > Number(readUntil.get())).length;
  document.title = count ? `(${count}) ${title}` : title;
  if (parent !== window) parent.postMessage({ prosa: "unread", count }, "*");
}
