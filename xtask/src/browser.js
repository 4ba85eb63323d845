// The checks that `cargo xtask browser` runs on the report in the frame.
addEventListener("load", () => {
  const frame = document.querySelector("iframe").contentWindow;
  const page = frame.document;
  const checks = [];
  const shown = (selector) =>
    [...page.querySelectorAll(`#board svg ${selector}`)].some((layer) => frame.getComputedStyle(layer).display !== "none");

  const layers = { "view-route": ".route", "view-visits": ".heat-0", "view-left": ".heat-1" };
  const switches = [...page.querySelectorAll("#board label")];
  checks.push(["there are switches", switches.length >= 3]);
  for (const label of [...switches, switches[0]]) {
    label.click();
    for (const [id, layer] of Object.entries(layers)) {
      checks.push([`${label.htmlFor} and ${layer}`, shown(layer) === (id === label.htmlFor)]);
    }
  }

  page.querySelectorAll(".notes rect")[3].dispatchEvent(new PointerEvent("pointerenter"));
  checks.push(["hovering gives figures", page.getElementById("readout").textContent.startsWith("Square 3")]);

  const fraction = page.querySelector("#fraction details");
  checks.push(["the fraction is folded away", !fraction.open]);
  fraction.querySelector("summary").click();
  checks.push(["the fraction unfolds", fraction.open]);

  const { scrollWidth, clientWidth } = page.documentElement;
  checks.push(["the page fits a phone", scrollWidth <= clientWidth]);
  checks.push(["nothing is fetched", !page.querySelector("[src], [href]:not([href^='data:'])")]);

  const failed = checks.filter(([, passed]) => !passed).map(([name]) => name);
  const verdict = document.body.appendChild(document.createElement("output"));
  verdict.textContent = failed.length ? `failed: ${failed.join("; ")}` : `passed ${checks.length} checks`;
});
