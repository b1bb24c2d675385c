// Puts the member's own check-in and log on the offline page, and dates the check-in by the phone's clock.
"use strict";

(() => {
  const tryAgain = document.getElementById("try-again");
  addEventListener("online", () => tryAgain.click());
  if (!outbox) return;
  document.getElementById("offline-forms").innerHTML = localStorage.getItem("offline forms") ?? "";
  const form = document.querySelector('[data-outbox="check-in"]');
  if (!form) return;

  const now = new Date();
  const evening = new Date(now.getFullYear(), now.getMonth(), now.getDate() - 1, 12);
  const two = (number) => String(number).padStart(2, "0");
  const named = (date, parts) => date.toLocaleDateString("en-GB", parts);
  const night = `${evening.getFullYear()}-${two(evening.getMonth() + 1)}-${two(evening.getDate())}`;
  const weekday = named(evening, { weekday: "long" });
  form.setAttribute("action", form.getAttribute("action").replace(form.dataset.night, night));
  form.dataset.night = night;
  form.querySelector(".which-night")?.replaceChildren(`${weekday} night, into ${named(now, { weekday: "long" })} ${named(now, { day: "numeric", month: "long" })}`);
  for (const place of form.querySelectorAll("[data-weekday]")) place.replaceChildren(weekday);
  const clock = `${two(now.getHours())}:${two(now.getMinutes())}`;
  if (form.elements.wake_time?.value > clock) form.elements.wake_time.defaultValue = clock;

  // A second check-in would replace the first with the usual answers.
  const card = form.parentElement;
  const showDone = () => form.replaceWith(`You have checked in for ${weekday} night.`);
  if (card.dataset.done === night) showDone();
  document.body.addEventListener("stored", ({ detail }) => {
    if (detail.url !== form.getAttribute("action")) return;
    localStorage.setItem("offline forms", localStorage.getItem("offline forms").replace(/data-done="[^"]*"/, `data-done="${night}"`));
    showDone();
  });
})();
