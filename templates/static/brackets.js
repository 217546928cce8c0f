// The set-up form shows only what applies. What it hides is not sent, and so takes its default.

function showWhatApplies(form) {
  const { format, table_size, qualifiers, knockout, game } = form.elements;
  const is = (...formats) => formats.includes(format.value);
  const twoStages = is("round-robin", "swiss") && Number(qualifiers.value) > 0;
  const twoSeats = table_size.value === "2";
  const single = is("single-elimination") || (twoStages && (!twoSeats || knockout.value === "single-elimination"));
  const hasBands = is("gauntlet") && [...form.querySelectorAll("[name^=band_]")].some((cell) => cell.value);
  const applies = {
    tables: !is("double-elimination"),
    swiss: is("swiss"),
    repeats: is("round-robin", "gauntlet") && !hasBands,
    gauntlet: is("gauntlet"),
    houseBots: is("gauntlet") && !hasBands,
    bands: hasBands,
    noBands: !hasBands,
    firstStage: is("round-robin", "swiss"),
    groups: twoStages && is("round-robin"),
    knockoutKind: twoStages && twoSeats,
    advance: single && Number(table_size.value) > 3,
    thirdPlace: single && twoSeats,
  };
  for (const part of form.querySelectorAll("[data-when]")) show(part, applies[part.dataset.when]);

  const houseBots = JSON.parse(document.getElementById("house-bots").textContent)[game.value] ?? [];
  for (const box of form.querySelectorAll("[name=house_bots]")) {
    show(box.closest("div"), applies.houseBots && houseBots.includes(box.value));
  }
  for (const rival of form.querySelectorAll("[name=band_rival] [data-games]")) {
    rival.hidden = !rival.dataset.games.split(" ").includes(game.value);
  }
}

function show(part, isShown) {
  part.hidden = !isShown;
  for (const control of part.querySelectorAll("input, select")) control.disabled = !isShown;
}

const setup = document.getElementById("setup");
if (setup) {
  if ("takesTimeZone" in setup.dataset) {
    const zones = setup.elements.time_zone;
    zones.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
    zones.value ||= "UTC";
  }
  showWhatApplies(setup);
  setup.addEventListener("input", () => showWhatApplies(setup));
  // The browser cannot point at a wrong field inside a closed section.
  setup.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
}

// A live update replaces the bracket, which must stay scrolled to where its reader is.

let scrolled = [];
document.addEventListener("htmx:beforeSwap", () => {
  scrolled = [...document.querySelectorAll("[data-keeps-scroll]")].map((pane) => [pane.id, pane.scrollLeft]);
});
document.addEventListener("htmx:afterSwap", () => {
  for (const [id, left] of scrolled) document.getElementById(id)?.scrollTo({ left });
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-full-screen]")) return;
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});
