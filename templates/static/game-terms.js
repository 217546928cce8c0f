// In a form for a ladder or a tournament, the choice of game sets the table sizes and the clock.

const choice = document.querySelector("select[data-games]");
const games = JSON.parse(choice.dataset.games);
const fields = choice.form.elements;
let previous = games[choice.value];

function offerSizes({ sizes, defaults }) {
  for (const option of fields.table_size.options) option.hidden = option.disabled = !sizes.includes(Number(option.value));
  if (!sizes.includes(Number(fields.table_size.value))) fields.table_size.value = defaults.table_size;
  const needsTwo = choice.form.querySelector("[name=format][value=double-elimination]");
  if (!needsTwo) return;
  needsTwo.disabled = !sizes.includes(2);
  if (needsTwo.disabled && needsTwo.checked) fields.format.value = "single-elimination";
}

// This runs before the form's own listeners, which read the sizes.
choice.addEventListener("input", () => {
  const game = games[choice.value];
  for (const [name, value] of Object.entries(game.defaults)) {
    const isUntouched = !previous || Number(fields[name].value) === previous.defaults[name];
    if (isUntouched) fields[name].value = value;
  }
  offerSizes(game);
  previous = game;
});
if (previous) offerSizes(previous);
