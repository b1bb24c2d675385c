// Typed words outlive whatever redraws the page: saving another form, a failed send, a new sign-in.
// They stay in this tab only, until they are sent or their writer signs out.
"use strict";
{
  const { user } = document.currentScript.dataset;
  const FIELDS = "textarea, input[type=text], input:not([type])";
  const stored = JSON.parse(sessionStorage.getItem("drafts")) ?? {};
  const someoneElse = user && stored.user !== user;
  // By page, form and field: the words, those that the field began with, and whether they are on their way.
  const drafts = (!someoneElse && stored.drafts) || {};
  const keep = () => sessionStorage.setItem("drafts", JSON.stringify({ user: user || stored.user, drafts }));

  // The diary's forms have their outbox, and a form with a password may hold other secrets.
  const fieldsOf = (form) =>
    user && form?.matches("[method=post]:not([data-outbox], :has([type=password], [autocomplete=one-time-code]))")
      ? [...form.querySelectorAll(FIELDS)].filter((field) => field.name && !field.readOnly)
      : [];
  const keyOf = (field) => [location.pathname, field.form.getAttribute("action"), field.id, field.name].join(" ");

  function note(field, sent = false) {
    if (field.value === field.defaultValue) delete drafts[keyOf(field)];
    else drafts[keyOf(field)] = { words: field.value, began: field.defaultValue, sent };
    keep();
  }

  function restore() {
    for (const field of [...document.forms].flatMap(fieldsOf)) {
      const draft = drafts[keyOf(field)];
      if (!draft || draft.began !== field.defaultValue || field.value !== field.defaultValue) continue;
      field.value = draft.words;
      field.closest("details")?.setAttribute("open", "");
      if (field.form.querySelector("[data-draft]")) continue;
      const hint = Object.assign(document.createElement("p"), { className: "meta", textContent: "What you typed here is not saved yet." });
      hint.dataset.draft = "";
      field.form.append(hint);
    }
  }

  document.addEventListener("input", ({ target }) => fieldsOf(target.form).includes(target) && note(target));

  // On the window, so that every other listener has had its say.
  addEventListener("submit", ({ target: form, defaultPrevented }) => {
    if (defaultPrevented) return;
    if (form.closest(".masthead")) for (const key in drafts) delete drafts[key]; // signing out
    for (const field of fieldsOf(form)) note(field, true);
    keep();
  });

  document.addEventListener("htmx:beforeSwap", ({ detail: { requestConfig, shouldSwap } }) => {
    if (!shouldSwap || requestConfig.verb !== "post") return;
    for (const field of fieldsOf(requestConfig.elt)) {
      const draft = drafts[keyOf(field)];
      const sent = requestConfig.formData.get(field.name);
      // What was typed after Send, while the answer was on its way, is the start of the next.
      if (draft && sent && draft.words !== sent && draft.words.startsWith(sent)) draft.words = draft.words.slice(sent.length).trimStart();
      else delete drafts[keyOf(field)];
    }
    keep();
  });
  document.addEventListener("htmx:afterSwap", restore);

  // This page is the answer to whatever was on its way, unless none came and they went elsewhere.
  const unsent = document.getElementById("unsent");
  const noAnswer = !document.referrer || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const askedToSignIn = !user && !unsent && document.querySelector("[type=password]");
  for (const [key, draft] of Object.entries(drafts).filter(([, draft]) => draft.sent)) {
    if (unsent || noAnswer || askedToSignIn) draft.sent = false;
    else delete drafts[key];
    unsent?.removeAttribute("hidden");
    unsent?.append(Object.assign(document.createElement("blockquote"), { className: "written", textContent: draft.words }));
  }
  keep();
  restore();
}
