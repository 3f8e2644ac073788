// Make a live element match a fresh one, leaving alone focus, scrolling, typed text and playing audio.

const isKept = (node) => node.matches("[data-keep], dialog[open]");
const isSame = (old, fresh) => old.nodeName === fresh.nodeName && idOf(old) === idOf(fresh);
// A form's `id` property would be its field of that name.
const idOf = (node) => node.getAttribute?.("id") ?? "";

export function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!isKept(old) && !old.isEqualNode(fresh)) {
    patchAttributes(old, fresh);
    patchChildren(old, fresh);
  }
}

export function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

export function patchChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  const wantedIds = new Set(wanted.map(idOf));
  const named = new Map();
  for (const child of [...old.children].filter(idOf)) {
    if (wantedIds.has(idOf(child))) named.set(idOf(child), child);
    else child.remove();
  }
  let place = old.firstChild;
  for (const node of wanted) {
    const match = named.get(idOf(node)) ?? place;
    if (!match || !isSame(match, node)) {
      old.insertBefore(node, place);
      continue;
    }
    // Moving an element would blur it, so those before the one with the focus make way. Named ones return.
    const staysPut = match.contains(document.activeElement);
    while (place !== match && (staysPut || !idOf(place))) place = drop(place);
    if (place === match) place = place.nextSibling;
    else old.insertBefore(match, place);
    patch(match, node);
  }
  while (place) place = drop(place);
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}
