// Calling the API, and saying in the reader's language why it refused.

const TOAST_MS = 8000;
const TIMEOUT_MS = 60_000;
let toastTimer;

/** Resolves to `{answer}` or `{problem}`. It is not `fetch`, which tells nothing of an upload's progress. */
export function call(method, path, body, { signal, onProgress } = {}) {
  return new Promise((resolve) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open(method, path);
    request.setRequestHeader("X-CSRF-Token", document.body.dataset.csrf);
    request.onloadend = () => {
      const { status, response } = request;
      if (status >= 200 && status < 300) resolve({ answer: response ?? {} });
      else resolve({ problem: { code: status === 413 ? "body_too_large" : "offline", status, ...response } });
    };
    signal?.addEventListener("abort", () => request.abort());
    if (onProgress) request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    if (body instanceof FormData) return request.send(body);
    request.timeout = TIMEOUT_MS;
    request.setRequestHeader("Content-Type", "application/json");
    request.send(JSON.stringify(body));
  });
}

/** With the `form` that was refused, its faulty field goes by its label. */
export function wording(problem, form) {
  const words = JSON.parse(document.getElementById("problems").textContent);
  const name = problem.field ?? problem.keys?.[0];
  const label = form?.querySelector(`[name$="${CSS.escape(name)}"]`)?.labels?.[0]?.firstChild.textContent.trim();
  // A problem's `detail` is in English.
  const inEnglish = document.documentElement.lang === "en" && problem.detail;
  const text = words[problem.code] ?? (inEnglish || words[label ? "bad_field" : problem.status] || words.refused);
  return text.replace(/<(\w+)>/g, (whole, member) => ({ label, ...problem })[member] ?? whole);
}

export function tell(problem, { interrupts = true } = {}) {
  const toast = document.getElementById("toast");
  if (toast.textContent && !interrupts) return;
  toast.textContent = wording(problem);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), TOAST_MS);
}
