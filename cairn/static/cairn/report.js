"use strict";

document.getElementById("print").addEventListener("click", () => print());

// The server chooses what to show by counting characters. What is still too tall is shrunk, and never cut.
{
  const TALLEST = (255 * 96) / 25.4; // px: US Letter, the shorter sheet, within its margins
  const sheet = document.querySelector(".sheet");
  addEventListener("beforeprint", () => {
    sheet.classList.add("printing");
    for (let zoom = 1; zoom > 0.5 && sheet.getBoundingClientRect().height > TALLEST; zoom -= 0.02) {
      sheet.style.zoom = zoom;
    }
  });
  addEventListener("afterprint", () => {
    sheet.classList.remove("printing");
    sheet.style.zoom = "";
  });
}
