// What is typed into a check-in outlives a reload and a new log entry, and a page left open moves on to the new night.
"use strict";

(() => {
  if (!outbox) return;
  const form = document.querySelector('[data-outbox="check-in"]');
  const draftOf = (url) => `check-in ${outbox.owner} ${url}`;
  const url = form?.getAttribute("action");
  const draft = () => JSON.parse(sessionStorage.getItem(draftOf(url))) ?? {};
  const answers = () => [...form.elements].filter((field) => field.name && field.type !== "hidden" && field.name !== "sure" && !field.disabled);

  function fill(values) {
    for (const field of answers().filter(({ name }) => name in values)) {
      if (["radio", "checkbox"].includes(field.type)) field.checked = values[field.name] === field.value;
      else field.value = values[field.name];
    }
    if (values.note) form.elements.note.closest("details").open = true;
  }

  // Only what they touched: the rest may have a better guess, or a device's times, by the next load.
  function note(field) {
    if (field.name === "sure") return;
    if (field.type === "time") form.elements.sure.checked = false;
    const value = field.type === "checkbox" && !field.checked ? "" : field.value;
    sessionStorage.setItem(draftOf(url), JSON.stringify({ ...draft(), [field.name]: value }));
  }

  function isTouched(field) {
    if (field.type === "radio") return field.checked && !field.defaultChecked;
    return field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
  }

  if (form) {
    const unsent = outbox.items().find((item) => item.url === url);
    const restore = () => fill({ ...Object.fromEntries(new URLSearchParams(unsent?.body)), ...draft() });
    answers().filter(isTouched).forEach(note); // on a slow link, typing begins before this script has come
    restore();
    document.body.addEventListener("htmx:afterSwap", restore);
    form.addEventListener("input", ({ target }) => note(target));
  }
  for (const name of ["stored", "discarded"]) document.body.addEventListener(name, ({ detail }) => sessionStorage.removeItem(draftOf(detail.url)));

  // A phone says when it is looked at again. A laptop that wakes from sleep does not, but its timers go on.
  const RESUME_EVERY = 5 * 60_000; // ms
  const loadedOn = new Date().toDateString();
  let resumed = Date.now();

  function resume() {
    if (document.hidden || !document.querySelector("[data-today], #offline-forms")) return;
    resumed = Date.now();
    if (new Date().toDateString() === loadedOn) document.body.dispatchEvent(new Event("resumed"));
    else if (!document.activeElement.matches("textarea, input:not([type=radio], [type=checkbox])")) location.reload();
  }
  document.addEventListener("visibilitychange", resume);
  setInterval(() => Date.now() - resumed > RESUME_EVERY && resume(), 5000);
})();
