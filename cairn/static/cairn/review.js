// The review queue by keyboard. A key acts only on the card that has the focus, and never while typing.
// The focus moves when the coach acts, and never when the server answers: by then they may be typing.
"use strict";
{
  const PAUSE = 1000; // ms without a key, after which a stray sentence is taken to have ended
  const AHEAD = 10; // cards below the focused one; with fewer, the next are fetched
  const decided = []; // ids of cards, latest last, for undo
  const nextKeys = new Map(); // by card id: the keys that wait for that card's answer
  let typedAt = -Infinity;
  let clickDecided = false; // the first half of this double click sent a decision

  const cards = () => [...document.querySelectorAll(".review")];
  const focusedCard = () => document.activeElement.closest(".review");
  const button = (card, key) => card?.querySelector(`[aria-keyshortcuts="${key}"]`);
  // What the card will be once its answers are here.
  const isOpen = (card) => {
    const last = nextKeys.get(card.id)?.at(-1) ?? card.dataset.sending;
    return last ? last === "u" || last === "undo" : !!button(card, "a");
  };

  const show = (element) => {
    element?.focus({ preventScroll: true });
    element?.scrollIntoView({ block: "nearest" });
  };

  // The next that needs a decision, going round to any that were skipped.
  const nextOpen = (card) => {
    const [all, at] = [cards(), cards().indexOf(card)];
    const onwards = [...all.slice(at + 1), ...all.slice(0, at)];
    const end = document.querySelector("#end a") ?? document.getElementById("end");
    return onwards.find(isOpen) ?? end ?? card;
  };

  const press = (card, key) => {
    if (card.dataset.sending) return void nextKeys.set(card.id, [...(nextKeys.get(card.id) ?? []), key]);
    const reasons = card.querySelector("[name=reason]");
    if (reasons?.options[key - 1]) [reasons.selectedIndex, key] = [key - 1, "r"];
    button(card, key)?.click();
  };

  // Returns whether the key means anything here.
  const act = (card, key) => {
    if (key === "j" || key === "k") {
      const at = card ? cards().indexOf(card) : cards().length;
      show(cards()[at + (key === "j" ? 1 : -1)]);
    } else if (key === "u") {
      const last = card && !isOpen(card) ? card : decided.map((id) => document.getElementById(id)).findLast((other) => !isOpen(other));
      show(last); // if it is too late, the card offers to withdraw it
      if (last && !isOpen(last)) press(last, key);
    } else if (!card || !isOpen(card)) {
      return false;
    } else if (key === "e" && !card.dataset.sending) {
      const action = card.querySelector("textarea[name=action]");
      action.focus();
      action.setSelectionRange(action.value.length, action.value.length);
    } else if (/^[agrs1-4]$/.test(key)) {
      if (card.dataset.sending) show(nextOpen(card));
      press(card, key);
    } else {
      return false;
    }
    return true;
  };

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const card = target.closest(".review");
    if (!(card || target.closest("#end")) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("textarea, select, input")) {
      // Enter in the target would otherwise approve.
      if (key !== "Escape" && !(key === "Enter" && target.matches("input"))) return;
      event.preventDefault();
      show(card);
    } else if (key.length === 1 && (!event.repeat || key === "j" || key === "k")) {
      // A letter that means nothing is part of a sentence that missed its box, and so are those after it.
      if (event.timeStamp - typedAt > PAUSE && act(card, key)) event.preventDefault();
      else typedAt = event.timeStamp;
    }
  });

  // The next card has come under the pointer by the second half of a double click.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest(".review :is(button, label, a)")) event.preventDefault();
  }, true);
  // Nor may that half take the focus, wherever it lands.
  document.addEventListener("mousedown", (event) => {
    if (event.detail === 1) clickDecided = false;
    else if (clickDecided) event.preventDefault();
  }, true);

  document.addEventListener("htmx:beforeSend", ({ target, detail }) => {
    const card = target.closest(".review");
    const decision = detail.requestConfig.formData.get("decision");
    if (!card || !decision || !target.matches("form")) return;
    const here = focusedCard() === card;
    card.dataset.sending = decision;
    clickDecided = true;
    for (const part of card.querySelectorAll("form")) part.inert = true;
    if (decision !== "undo") decided.push(card.id);
    if (here) show(isOpen(card) ? card : nextOpen(card));
  });

  // A card that did not go through may be out of sight by now.
  const listFailures = () => {
    const list = document.getElementById("not-done");
    const failed = cards().filter((card) => card.matches("[data-state=refused], :has([data-failure])") && !card.dataset.sending);
    list?.replaceChildren(...failed.map((card) => {
      const link = document.createElement("a");
      [link.href, link.textContent] = [`#${card.id}`, `Not done: ${card.ariaLabel}`];
      return link;
    }));
  };

  // htmx gives the focus back to the card that replaces a focused one, as it has the same id.
  document.addEventListener("htmx:afterSettle", ({ target: card }) => {
    if (!card.matches(".review")) return;
    const keys = nextKeys.get(card.id) ?? [];
    nextKeys.delete(card.id);
    if (card.dataset.state !== "refused") for (const key of keys) press(card, key);
    if (document.activeElement.matches(".review")) show(document.activeElement);
    listFailures();
  });

  document.addEventListener("form-failed", ({ target }) => {
    const card = target.closest(".review");
    if (!card) return;
    delete card.dataset.sending;
    for (const part of card.querySelectorAll("form")) part.inert = false;
    nextKeys.delete(card.id);
    listFailures();
  });

  const fetchAhead = () => {
    const end = document.querySelector("#end[hx-get]");
    if (end && cards().slice(-AHEAD).includes(focusedCard())) htmx.trigger(end, "near");
  };
  for (const name of ["htmx:load", "focusin"]) document.addEventListener(name, fetchAhead);

  // Cards that were on their way have missed an approval, which can change what they warn of.
  const missed = [];
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    const news = detail.xhr.getResponseHeader("HX-Trigger");
    if (news && document.querySelector("#end.htmx-request")) missed.push(news);
  });
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id === "end") for (const news of missed.splice(0)) htmx.trigger(document.body, news);
  });

  // A coach who outran the fetch goes on from the first new card, but no key decides it unread.
  document.addEventListener("htmx:beforeSwap", ({ target }) => {
    if (target.id !== "end" || !target.contains(document.activeElement)) return;
    const firstNew = cards().length;
    setTimeout(() => {
      typedAt = performance.now();
      show(cards()[firstNew]);
    });
  });

  cards()[0]?.focus({ preventScroll: true });
}
