// Offers to follow the device's time zone when its clock differs from the member's.
"use strict";

{
  const offer = document.getElementById("zone-offer");
  const zones = { device: Intl.DateTimeFormat().resolvedOptions().timeZone, cairn: offer.dataset.zone };
  const now = new Date();
  const clock = (timeZone) => now.toLocaleString("en", { timeZone });
  const pair = `${zones.device} ${zones.cairn}`;
  // A browser that hides where it is says UTC.
  if (!zones.device.includes("/") || zones.device.startsWith("Etc/")) {
    offer.remove();
  } else if (clock(zones.device) === clock(zones.cairn)) {
    localStorage.removeItem("zone-declined"); // home again, so the next trip is asked about
    offer.remove();
  } else if (localStorage.getItem("zone-declined") !== pair) {
    for (const place of offer.querySelectorAll("[data-place]"))
      place.textContent = zones[place.dataset.place].split("/").pop().replaceAll("_", " ");
    offer.querySelector("[name=zone]").value = zones.device;
    offer.querySelector("a").search = new URLSearchParams({ zone: zones.device });
    offer.querySelector("[type=button]").addEventListener("click", () => {
      localStorage.setItem("zone-declined", pair);
      offer.remove();
    });
    offer.hidden = false;
  }
}
