// It runs in someone else's page. The server wraps it and calls `embed` with the context's labels.

const STYLE = `
  :host { all: initial; }
  button, iframe { position: fixed; z-index: 2147483000; right: 20px; border: 0; }
  button {
    bottom: 20px; display: grid; width: 58px; height: 58px; padding: 0; border-radius: 50%; place-items: center;
    background: #0d7a68; color: #fff; box-shadow: 0 6px 20px #0004; cursor: pointer;
  }
  button:focus-visible { outline: 3px solid #0d7a68; outline-offset: 3px; }
  button[data-unread]::after {
    content: attr(data-unread); position: absolute; top: -4px; right: -4px; min-width: 22px; border-radius: 11px;
    background: #cf2e2e; font: 600 13px/22px system-ui, sans-serif;
  }
  svg { width: 28px; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
  iframe {
    bottom: 90px; width: 400px; height: min(640px, 100vh - 110px); border-radius: 16px;
    box-shadow: 0 0 0 1px #8883, 0 12px 48px #0004;
  }
  @media (max-width: 480px), (max-height: 480px) {
    iframe { inset: 0; width: 100%; height: 100%; border-radius: 0; }
  }`;
const BUBBLE = "M8 4h8a5 5 0 0 1 5 5v4a5 5 0 0 1-5 5H8l-5 3V9a5 5 0 0 1 5-5zM8 9h8M8 13h5";
const CHEVRON = "M6 9l6 6 6-6";
const SVG = "http://www.w3.org/2000/svg";
const page = new URL(document.currentScript.src.replace(/\/embed\.js(\?.*)?$/, ""));

// This tab remembers whether it left the chat open, and the browser that the chat was ever used. The host
// page may have no storage.
function memory(state) {
  try {
    if (!state) return sessionStorage.getItem(page.href) ?? localStorage.getItem(page.href);
    sessionStorage.setItem(page.href, state);
    localStorage.setItem(page.href, "closed");
  } catch {
    return null;
  }
}

function embed(labels) {
  if (!document.body) return addEventListener("DOMContentLoaded", () => embed(labels));
  const root = document.body.appendChild(document.createElement("prosa-chat")).attachShadow({ mode: "open" });
  // Unlike a <style>, this needs no exception in the host page's Content-Security-Policy.
  root.adoptedStyleSheets = [new CSSStyleSheet()];
  root.adoptedStyleSheets[0].replaceSync(STYLE);

  const button = root.appendChild(document.createElement("button"));
  const icon = button.appendChild(document.createElementNS(SVG, "svg"));
  const path = icon.appendChild(document.createElementNS(SVG, "path"));
  icon.setAttribute("viewBox", "0 0 24 24");
  const frame = Object.assign(document.createElement("iframe"), { title: labels.name, src: page.href });
  let wantsFocus = false;

  function tell() {
    frame.contentWindow?.postMessage({ prosa: "shown", shown: !frame.hidden, focus: wantsFocus }, page.origin);
  }

  function show(shown) {
    frame.hidden = !shown;
    path.setAttribute("d", shown ? CHEVRON : BUBBLE);
    button.setAttribute("aria-label", shown ? labels.close : labels.open);
    button.setAttribute("aria-expanded", shown);
  }

  function toggle() {
    show((wantsFocus = frame.hidden));
    memory(frame.hidden ? "closed" : "open");
    if (frame.isConnected) tell();
    else root.append(frame);
    (frame.hidden ? button : frame).focus();
  }

  button.onclick = toggle;
  frame.onload = tell;
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== page.origin) return;
    if (data.prosa === "close" && !frame.hidden) toggle();
    if (data.prosa === "unread" && data.count) button.dataset.unread = data.count;
    else if (data.prosa === "unread") delete button.dataset.unread;
  });
  show(memory() === "open");
  // Only someone who has opened the chat loads it, so that a reply can show on the button.
  if (memory()) root.append(frame);
}
