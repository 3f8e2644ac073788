// A transcript rests at its end, but a conversation that has later ones after it opens at its own.

const met = new WeakSet();

function showViewed() {
  const viewed = document.querySelector("#transcript .viewed");
  if (!viewed || met.has(viewed)) return;
  met.add(viewed);
  if (viewed.nextElementSibling.id !== "pending") viewed.scrollIntoView({ block: "end" });
}

document.addEventListener("patched", showViewed);
showViewed();
