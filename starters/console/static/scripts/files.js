// Sending a file that was picked, pasted or dropped. Its dialog shows the upload, and Cancel ends it.

import { openDialog } from "./actions.js";
import { modeOf, post } from "./composer.js";
import { discard, entries, progress } from "./outbox.js";
import { tell, wording } from "./problems.js";

const dialog = () => document.getElementById("file");
const part = (selector) => dialog().querySelector(selector);
// The outbox entry that the open dialog is waiting for.
let upload = null;

async function preview(file) {
  const canvas = part("canvas");
  canvas.hidden = true;
  // Drawn, since the page's policy lets no picture load from the browser's own memory.
  const picture = file?.type.startsWith("image/") && (await createImageBitmap(file).catch(() => null));
  if (!picture) return;
  Object.assign(canvas, { width: picture.width, height: picture.height, hidden: false });
  canvas.getContext("2d").drawImage(picture, 0, 0);
}

function offer(event, files) {
  if (!files.length || !document.querySelector(".conversation:not([inert])")) return;
  event.preventDefault();
  if (modeOf() === "note") return tell({ code: "file_in_note" });
  if (!dialog()) return tell({ code: "no_files_now" });
  if (upload) return;
  if (!dialog().open) openDialog(dialog());
  const first = new DataTransfer();
  first.items.add(files[0]);
  part("[type=file]").files = first.files;
  part("[name=text]").focus();
  preview(files[0]);
}

function follow(id) {
  upload = id;
  dialog()?.toggleAttribute("data-uploading", Boolean(id));
}

// Cells copied from a spreadsheet come as text and as a picture, and the text is what was meant.
document.addEventListener("paste", (event) => event.clipboardData.types.includes("text/plain") || offer(event, event.clipboardData.files));
document.addEventListener("drop", (event) => offer(event, event.dataTransfer.files));
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files") && document.querySelector(".conversation")) event.preventDefault();
});
document.addEventListener("change", ({ target }) => target.matches("#file [type=file]") && preview(target.files[0]));
document.addEventListener("reset", ({ target }) => dialog()?.contains(target) && (follow(null), preview(null)));

document.addEventListener("submit", (event) => {
  if (event.target.dataset.sends !== "files") return;
  event.preventDefault();
  if (!upload) follow(post(event.target, part("[type=file]").files[0]));
});

function cancel() {
  const id = upload;
  follow(null);
  if (id) discard(id);
}
document.addEventListener("cancel", ({ target }) => target === dialog() && cancel(), { capture: true });
document.addEventListener("click", ({ target }) => {
  if (target.matches("#file [data-background]")) follow(null);
  else if (target.matches("#file [data-dismiss]")) cancel();
});

document.addEventListener("outbox", () => {
  if (!upload) return;
  if (!dialog()?.open) return follow(null);
  const entry = entries().find(({ id }) => id === upload);
  part("progress").value = progress.get(upload) ?? 0;
  if (entry?.problem) {
    part(".problem").textContent = wording(entry.problem);
    cancel();
  } else if (!entry || entry.sent) {
    follow(null);
    dialog().close();
  }
});
