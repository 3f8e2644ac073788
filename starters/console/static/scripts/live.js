// One stream for all tabs, since a browser opens only six connections to a host. The tab seen last holds it.

// The server speaks every 15 s, so a longer silence is a connection that died unnoticed.
const SILENCE_MS = 35_000;
const RETRY_MS = 1500;

const tabs = new BroadcastChannel("prosa-console");
let disconnect = null;

export const holdsTheStream = () => disconnect !== null;

/** Calls `changed` with each event. The first is `*`, which is how a page catches up. */
export function follow(changed) {
  function hear(news) {
    document.getElementById("offline").hidden = news !== null;
    changed(news ?? "*");
  }
  tabs.onmessage = ({ data }) => hear(data);
  const connect = () => (disconnect = stream((news) => (hear(news), tabs.postMessage(news))));

  // Locks need HTTPS or loopback. Elsewhere each tab has a stream of its own.
  if (!navigator.locks) return connect();
  let queued = null;
  function claim() {
    if (holdsTheStream()) return;
    queued?.abort();
    const mine = (queued = new AbortController());
    const forever = () => new Promise(connect);
    request(document.hidden ? { signal: mine.signal } : { steal: true });

    function request(options) {
      navigator.locks.request("prosa-console", options, forever).catch(() => {
        if (mine.signal.aborted) return;
        disconnect?.();
        disconnect = null;
        request({ signal: mine.signal });
      });
    }
  }
  claim();
  addEventListener("focus", claim);
  document.addEventListener("visibilitychange", () => document.hidden || (claim(), changed("*")));
}

/** Tells each event's data, and null when the connection is lost. Returns what ends it. */
function stream(tell) {
  let source, timer;
  function after(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }
  function lost() {
    source.close();
    tell(null);
    after(RETRY_MS, open);
  }
  function open() {
    source = new EventSource("/console/live");
    source.onmessage = ({ data }) => (after(SILENCE_MS, lost), tell(data));
    source.onerror = lost;
    after(SILENCE_MS, lost);
  }
  open();
  return () => (clearTimeout(timer), source.close());
}
