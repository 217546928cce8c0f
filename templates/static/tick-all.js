// A box that ticks or unticks all those of its form that have the name which it gives.

for (const all of document.querySelectorAll("[data-tick-all]")) {
  all.addEventListener("change", () => {
    for (const box of all.form.elements) {
      if (box.name === all.dataset.tickAll) box.checked = all.checked;
    }
  });
}
