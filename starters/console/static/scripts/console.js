// The server renders every page. These modules keep it fresh and send its forms to the API.

import "./actions.js";
import "./canned.js";
import "./composer.js";
import "./files.js";
import { follow } from "./live.js";
import { changed, refresh } from "./page.js";
import "./pending.js";
import "./ringing.js";
import "./thread.js";
import "./typeahead.js";

function remember(name, value) {
  document.cookie = `prosa_${name}=${value}; path=/console; max-age=31536000; samesite=lax`;
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-preference]")) return;
  remember(target.name, target.value);
  refresh();
});

remember("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
follow(changed);
