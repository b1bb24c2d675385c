// A <details> with an id stays as the reader left it when htmx replaces the part of the page that holds it.
"use strict";

let wereOpen = new Map();
document.addEventListener("htmx:beforeSwap", () => {
  wereOpen = new Map([...document.querySelectorAll("details[id]")].map((fold) => [fold.id, fold.open]));
});
document.addEventListener("htmx:afterSwap", () => {
  for (const [id, open] of wereOpen) document.getElementById(id)?.toggleAttribute("open", open);
});
