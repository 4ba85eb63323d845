// Repeats a square's hover text below the board, where it also works on a touch screen.
/** @type {HTMLElement | null} */
const readout = document.getElementById("readout");
for (const square of document.querySelectorAll(".notes rect")) {
  square.addEventListener("pointerenter", () => readout?.replaceChildren(square.textContent ?? ""));
}
