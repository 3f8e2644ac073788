// What the page remembers across reloads, and across the pages of a site that embeds it.

const YEAR = 365 * 86_400;

// A browser that blocks third-party cookies may refuse an iframe its localStorage too, but still allows
// it a partitioned cookie. With neither, a value lasts as long as the page.
const places = [
  {
    read: (key) => localStorage.getItem(key),
    write: (key, value) => (value ? localStorage.setItem(key, value) : localStorage.removeItem(key)),
  },
  {
    read(key) {
      const cookie = document.cookie.split("; ").find((each) => each.startsWith(`${key}=`));
      return cookie && decodeURIComponent(cookie.slice(key.length + 1));
    },
    write(key, value) {
      const attributes = `Max-Age=${value ? YEAR : 0}; Secure; SameSite=None; Partitioned`;
      document.cookie = `${key}=${encodeURIComponent(value)}; ${attributes}`;
    },
  },
];
const place = places.find(({ read }) => attempt(() => [read("prosa")]));

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export function stored(key) {
  let unsaved = null;
  return {
    key,
    get: () => place?.read(key) ?? unsaved,
    set(value) {
      attempt(() => place.write(key, value));
      unsaved = place?.read(key) ? null : value;
    },
  };
}

// Each context's chat has its own.
export const storedHere = (name) => stored(`prosa.${name}.${encodeURIComponent(document.body.dataset.context)}`);
