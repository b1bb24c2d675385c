// Small conveniences. Every form also works without them.
"use strict";

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copy) return;
  await navigator.clipboard.writeText(target.dataset.copy);
  target.textContent = "Copied";
});

document.addEventListener("change", ({ target }) => {
  if ("submits" in target.dataset) target.form.requestSubmit();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A form that did not get through says why, and stays as it was typed. Sending it again is safe.
const UNREACHED = "That did not get through. Check your connection and send it again.";
const FAILURES = { 404: "That was not done, because this is no longer open to you." };

function showFailure(form, words) {
  const notice = form.querySelector("[data-failure]") ?? document.createElement("p");
  Object.assign(notice, { className: "notice error", role: "alert", textContent: words });
  notice.dataset.failure = "";
  form.prepend(notice);
  form.dispatchEvent(new Event("form-failed", { bubbles: true }));
}

htmx.config.timeout = 40_000;
for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ target: form, detail: { xhr } }) => {
    if (!form.matches("form[method=post]")) return;
    const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
    showFailure(form, FAILURES[xhr.status] ?? page.querySelector("[role=alert]")?.textContent ?? UNREACHED);
  });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post" || "outbox" in form.dataset || navigator.onLine) return;
  event.preventDefault();
  showFailure(form, UNREACHED);
});
document.addEventListener("submit", ({ target }) => target.querySelector("[data-failure]")?.remove(), true);

// A page that Back takes from memory would send its form as a repeat, and may show what is no longer shared.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// Offer the browser's own time zone where none is chosen yet.
const zone = document.querySelector("select[name=timezone]");
if (zone && !zone.value) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

// A big export takes a while to send, so show how far it has come.
const upload = document.querySelector("form[data-most-bytes]");
upload?.addEventListener("submit", (event) => {
  const data = new FormData(upload);
  const bytes = data.getAll("files").reduce((sum, file) => sum + file.size, 0);
  const [bar, status] = [upload.querySelector("progress"), upload.querySelector("[role=status]")];
  if (!bytes || event.defaultPrevented) return;
  event.preventDefault();
  if (!bar.hidden) return; // it is on its way
  if (bytes > upload.dataset.mostBytes) return void (status.textContent = "That is larger than an upload can be.");
  const request = new XMLHttpRequest();
  const failed = (why) => ([status.textContent, bar.hidden] = [why || "The upload did not get through. Try again.", true]);
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.onerror = () => failed();
  request.onload = () =>
    request.status === 200
      ? location.assign(request.responseURL)
      : failed(request.response?.querySelector("[role=alert]")?.textContent);
  request.open("POST", upload.action);
  request.responseType = "document";
  request.send(data);
  [bar.hidden, status.textContent] = [false, "Sending…"];
});
