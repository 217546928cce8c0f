// A button for each legal action, and a search box when there are many.

import { fill, h } from "./dom.js";

const MOST_WITHOUT_SEARCH = 12;
const MOST_BUTTONS = 80;

/** Fills `bar`, and returns the function that shows the choices still open after some picks. */
export function createActionList({ root, bar, frame, choose, clear, point, signal }) {
  let open = [];
  let found = [];
  const search = h("input", {
    type: "search",
    placeholder: `Search ${frame.legal_count.toLocaleString("en")} moves`,
    "aria-label": "Search the legal moves",
    hidden: frame.legal_count <= MOST_WITHOUT_SEARCH,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    oninput: list,
    onkeydown(event) {
      if (event.key !== "Enter" || event.repeat) return;
      event.preventDefault();
      const meant = found.length === 1 ? found[0] : found.find(isTyped);
      if (meant) choose(meant);
      else buttons.querySelector("button")?.focus();
    },
  });
  const prompt = h("p", {}, frame.prompt);
  const back = h("button.quiet", { type: "button", onclick: clear }, "Clear");
  const buttons = h("div.action-buttons", { role: "group", "aria-label": "Legal moves" });
  fill(bar, h("div.action-head", {}, prompt, back, search), buttons);

  const isTyped = (choice) => choice.label === search.value.trim();

  function list() {
    const typed = search.value.trim().toLowerCase();
    const words = typed.split(/\s+/);
    const closeness = (choice) => isTyped(choice) + choice.label.toLowerCase().startsWith(typed);
    found = open
      .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
      .sort((a, b) => closeness(b) - closeness(a));
    const more = found.length - MOST_BUTTONS;
    fill(
      buttons,
      found.slice(0, MOST_BUTTONS).map(button),
      more > 0 && h("p.muted", {}, `Search for the other ${more.toLocaleString("en")}.`),
      !found.length && h("p.muted", { role: "status" }, "No legal move has those words."),
    );
    buttons.scrollTop = 0;
  }

  function button(choice) {
    const [enter, leave] = [() => point(choice.picks), () => point([])];
    const pointing = { onpointerenter: enter, onfocus: enter, onpointerleave: leave, onblur: leave };
    const attributes = { type: "button", "data-action": choice.action, ...pointing };
    return h("button.quiet", { ...attributes, onclick: () => choose(choice) }, choice.label);
  }

  // Typing on the table goes to the box, which thus need not open a phone's keyboard at each move.
  function startSearch({ key, target, ctrlKey, metaKey, altKey }) {
    const isOnTable = target === document.body || root.contains(target);
    if (isOnTable && /^\S$/.test(key) && !(ctrlKey || metaKey || altKey)) search.focus();
  }
  document.addEventListener("keydown", startSearch, { signal });

  return function show(choices, picks) {
    open = [...new Map(choices.map((choice) => [choice.action, choice])).values()];
    back.hidden = !picks.length;
    prompt.hidden = picks.length > 0;
    const canClick = root.querySelector("[data-offered]");
    prompt.textContent = canClick ? "Choose above, or here." : frame.prompt;
    list();
  };
}
