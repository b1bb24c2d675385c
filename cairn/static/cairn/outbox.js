// Entries and check-ins wait in this browser until the server has them, so that none is lost offline.
// Each is filed under a mark of the member who made it, and is sent only while that member is signed in.
// One that the server will not take is held, with the reason, until the member mends or discards it.
"use strict";

const outbox = (() => {
  const { owner: signedIn, csrf, worker, offline, signIn, staff } = document.currentScript.dataset;
  const isOfflinePage = offline !== undefined;
  const MOST_TRIES = 3; // on which the server failed
  const OUT_OF_REACH = [408, 429, 502, 503, 504];
  const DOUBLE_TAP = 1500; // ms within which a second tap is a slip
  const LONGEST_BLANK = 4000; // ms for which Today waits to be drawn

  if (!isOfflinePage && localStorage.getItem("owner") !== signedIn) {
    localStorage.removeItem("offline forms");
    for (const key of Object.keys(sessionStorage)) if (key.startsWith("check-in ")) sessionStorage.removeItem(key);
    signedIn ? localStorage.setItem("owner", signedIn) : localStorage.removeItem("owner");
  }
  const owner = localStorage.getItem("owner");
  const keysFrom = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix)).sort();
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const notice = (...children) => element("p", { className: "notice warning row written outbox", role: "status" }, ...children);

  if (!owner) {
    if (staff === undefined && keysFrom("outbox ").length) {
      const words = "What you logged is kept on this device. Sign in to send it.";
      addEventListener("DOMContentLoaded", () => document.querySelector("main").prepend(notice(words)));
    }
    return null;
  }
  // Private windows refuse a worker. The queue still works while the page is open.
  if (worker) navigator.serviceWorker?.register(worker).catch(() => {});

  const prefix = `outbox ${owner} `;
  const read = (key) => localStorage.getItem(key) && { ...JSON.parse(localStorage.getItem(key)), key };
  const items = () => keysFrom(prefix).map(read);
  const update = (item, changes) => localStorage.getItem(item.key) && localStorage.setItem(item.key, JSON.stringify({ ...item, ...changes }));
  const newId = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const formOf = (item) => document.querySelector(`[data-outbox="${item.kind}"][action="${item.url}"]`);
  const statusOf = (item) => formOf(item)?.parentElement.querySelector("[data-outbox-status]");
  const tell = (name, detail) => document.body.dispatchEvent(new CustomEvent(name, { detail }));
  let signedOut = false;

  function say(item, words, className = "meta") {
    return Object.assign(statusOf(item) ?? {}, { textContent: words, className });
  }

  function button(textContent, act) {
    return element("button", { type: "button", className: "quiet small", textContent, onclick: () => (act(), send()) });
  }

  function showHeld(item) {
    const words = `${item.label} is not saved yet. ${item.held}`;
    const isCheckIn = item.kind === "check-in";
    if (item.doubted) formOf(item)?.querySelector("[data-sure]").removeAttribute("hidden");
    if (isCheckIn && formOf(item)) return void say(item, words, "notice warning");
    return notice(
      element("span", {}, words),
      isCheckIn ? element("a", { href: item.url }, "Open it") : button("Try again", () => update(item, { held: "", tries: 0 })),
      button("Discard", () => (localStorage.removeItem(item.key), tell("discarded", item))),
    );
  }

  let shown = "";

  function showWhatWaits() {
    const all = items();
    const state = JSON.stringify([all, signedOut]);
    const waiting = all.filter((item) => !item.held);
    const kept = (some) => `Kept on this device until Cairn has it: ${some.map((item) => item.label).join(", ")}.`;
    for (const item of waiting) say(item, kept(waiting.filter((other) => other.url === item.url)));
    if (state === shown) return; // a screen reader would read it all again
    shown = state;
    const notices = all.filter((item) => item.held).map(showHeld).filter(Boolean);
    const elsewhere = waiting.filter((item) => !formOf(item));
    if (signedOut && waiting.length) notices.push(notice(`You are signed out. ${kept(waiting)}`, element("a", { href: signIn }, "Sign in to send it")));
    else if (elsewhere.length) notices.push(notice(kept(elsewhere)));
    document.querySelectorAll(".notice.outbox").forEach((old) => old.remove());
    document.querySelector("main").prepend(...notices);
  }

  // Resolves to the server's answer, or to nothing if it is out of reach.
  async function post({ url, body }) {
    // The cookie is newer than this page if the member has signed in again in another tab.
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? csrf;
    const headers = { "Cairn-Owner": owner, "X-CSRFToken": token };
    const options = { method: "POST", headers, body: new URLSearchParams(body), redirect: "manual", signal: AbortSignal.timeout(20_000) };
    const response = await fetch(url, options).catch(() => null);
    return response && !OUT_OF_REACH.includes(response.status) ? response : null;
  }

  async function noteFailure(item, response) {
    const tries = (item.tries ?? 0) + 1;
    if ([422, 428].includes(response.status)) update(item, { held: await response.text(), doubted: response.status === 428 });
    else if (response.status >= 500 && tries < MOST_TRIES) update(item, { tries });
    else update(item, { held: "Something went wrong at Cairn's end." });
  }

  // Resolves to the items that were stored.
  async function sendAll() {
    const stored = [];
    for (const key of keysFrom(prefix)) {
      const item = read(key);
      if (!item || item.held) continue; // another tab may have sent it
      const response = await post(item);
      if (!response) break;
      signedOut = response.type === "opaqueredirect" || response.status === 403;
      if (signedOut) break;
      if (response.status === 204) {
        localStorage.removeItem(key);
        stored.push(item);
        say(item, `${item.label} is saved.`);
        tell("stored", item);
      } else {
        say(item, "");
        await noteFailure(item, response); // it holds up no other
      }
    }
    showWhatWaits();
    return stored;
  }

  function follow(stored) {
    if (isOfflinePage) return;
    const finished = stored.find((item) => item.then && (formOf(item) || document.querySelector("[data-today]")));
    if (finished) location.assign(finished.then);
    else if (stored.length) tell("logged");
  }

  let sending = Promise.resolve();
  const send = (then = follow) => (sending = sending.then(sendAll, sendAll).then(then));

  let lastTap;

  document.addEventListener("submit", (event) => {
    const form = event.target;
    const { outbox: kind, then, night } = form.dataset;
    if (!kind || event.defaultPrevented) return;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form, event.submitter));
    body.delete("csrfmiddlewaretoken"); // it would be stale after the next sign-in
    const tap = { what: body.toString(), at: event.timeStamp };
    if (tap.what === lastTap?.what && tap.at - lastTap.at < DOUBLE_TAP) return;
    lastTap = tap;
    body.set("uid", newId());
    body.set("at", new Date().toISOString());
    const inFull = { weekday: "long", day: "numeric", month: "long" }; // it may wait for over a week
    const date = night && new Date(`${night}T12:00`).toLocaleDateString("en-GB", inFull);
    const named = [form.dataset.label, event.submitter?.name && event.submitter.textContent].filter(Boolean).join(" ");
    const label = night ? `Your check-in for ${date}` : named || body.get("what");
    const item = { kind, label, then, url: form.getAttribute("action"), body: body.toString() };
    // An older check-in of the same day must not arrive after this one.
    const replaced = items().filter((other) => kind === "check-in" && other.url === item.url);
    localStorage.setItem(`${prefix}${body.get("at")} ${body.get("uid")}`, JSON.stringify(item));
    replaced.forEach(({ key }) => localStorage.removeItem(key));
    if (kind === "entry" && !event.submitter?.name) form.reset();
    isOfflinePage ? showWhatWaits() : say(item, `${label}: saving. It is safe on this device.`);
    send();
  });

  async function keepOfflineForms(url) {
    const response = await fetch(url, { redirect: "manual" }).catch(() => null);
    const forms = response?.ok && (await response.text().catch(() => ""));
    if (forms && localStorage.getItem("owner") === owner) localStorage.setItem("offline forms", forms);
  }

  // The server drew this page without what is waiting here, so it stays blank until that is sent and it is drawn again.
  const reveal = () => document.documentElement.classList.remove("sending");
  if (!isOfflinePage && items().some((item) => !item.held)) document.documentElement.classList.add("sending");

  // htmx starts listening on this event, which follows the deferred scripts.
  addEventListener("DOMContentLoaded", () => {
    const today = document.querySelector("[data-today]")?.dataset.today;
    if (today) {
      keepOfflineForms(today);
      document.body.addEventListener("logged", () => keepOfflineForms(today)); // it may have been a new tag
    }
    isOfflinePage ? showWhatWaits() : setTimeout(reveal, today ? LONGEST_BLANK : 0);
    send((stored) => {
      if (today && stored.length && document.documentElement.classList.contains("sending")) return location.reload();
      reveal();
      follow(stored);
    });
  });
  addEventListener("online", () => send());
  document.addEventListener("visibilitychange", () => document.hidden || send());
  setInterval(() => send(), 30_000);

  return { owner, items };
})();
