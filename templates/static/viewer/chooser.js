// Lets a person pick one of a frame's choices. A choice is a list of targets on the board.

import { fill, h } from "./dom.js";
import { piece } from "./pieces.js";

const OFFER = ["tabindex", "data-offered", "data-picked"];

/** Calls `onChoose(action)` once. Returns a function that withdraws the offer. */
export function offerChoices({ root, bar, frame, onChoose }) {
  const listening = new AbortController();
  const targets = [...root.querySelectorAll("[data-target]")];
  const roles = new Map(targets.map((target) => [target, target.getAttribute("role") ?? "img"]));
  let picks = [];

  const within = (chosen) =>
    frame.choices.filter((choice) => chosen.every((pick, at) => choice.picks[at] === pick));

  function pick(name) {
    // A target that cannot go on with the picks so far takes itself back, or starts anew.
    if (within([...picks, name]).length) picks.push(name);
    else if (picks.includes(name)) picks = picks.slice(0, picks.indexOf(name));
    else if (within([name]).length) picks = [name];
    else return;
    const [only, ...others] = within(picks);
    if (!others.length && only.picks.length === picks.length) choose(only);
    else draw();
  }

  function choose(choice) {
    withdraw();
    onChoose(choice.action);
  }

  function clear() {
    picks = [];
    draw();
  }

  function draw() {
    const focused = root.contains(document.activeElement);
    const open = within(picks);
    for (const target of targets) {
      const name = target.dataset.target;
      const next = open.filter((choice) => choice.picks[picks.length] === name);
      target.toggleAttribute("data-offered", next.length > 0);
      target.toggleAttribute("data-picked", picks.includes(name));
      const usable = next.length > 0 || picks.includes(name);
      target.setAttribute("role", usable ? "button" : roles.get(target));
      if (usable) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
      if (next.length === 1) target.title = next[0].label;
    }
    const ready = open.filter((choice) => choice.picks.length === picks.length);
    fill(
      bar,
      picks.length ? h("span.picked", {}, picks.map(likeness)) : h("p", {}, frame.prompt),
      ready.map((choice) =>
        h(
          "button",
          { type: "button", "data-action": choice.action, onclick: () => choose(choice) },
          choice.label,
        ),
      ),
      picks.length > 0 && h("button.quiet", { type: "button", onclick: clear }, "Clear"),
    );
    if (focused && !document.activeElement.matches("[data-offered], [data-picked]")) {
      const first =
        bar.querySelector("[data-action]:not(p ~ *)") ?? root.querySelector("[data-offered]");
      (first ?? bar.querySelector("button")).focus({ preventScroll: true });
    }
  }

  function likeness(name) {
    const { kind, face } = targets.find((target) => target.dataset.target === name).dataset;
    return piece(kind, face);
  }

  function withdraw() {
    // The focus waits on the table, so that the next offer can take it up.
    if (root.contains(document.activeElement)) root.focus({ preventScroll: true });
    listening.abort();
    for (const target of targets) {
      for (const attribute of OFFER) target.removeAttribute(attribute);
      target.setAttribute("role", roles.get(target));
    }
    fill(bar);
  }

  function onInput(event) {
    const name = event.target.closest("[data-target]")?.dataset.target;
    if (event.key === "Escape") clear();
    else if (name && (event.type === "click" || ["Enter", " "].includes(event.key))) {
      event.preventDefault();
      if (!event.repeat) pick(name);
    }
  }

  root.addEventListener("click", onInput, { signal: listening.signal });
  root.addEventListener("keydown", onInput, { signal: listening.signal });
  draw();
  return withdraw;
}
