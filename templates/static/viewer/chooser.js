// Lets a person pick one of a frame's choices. A choice is a list of targets on the board.

import { createActionList } from "./action-list.js";
import { fill, h } from "./dom.js";
import { piece } from "./pieces.js";

const OFFER = ["tabindex", "data-offered", "data-picked", "data-pointed"];

/**
 * Calls `onChoose(action)` once. Returns a function that withdraws the offer.
 * With `listed`, the bar has a button for every action, and the keyboard uses only those.
 */
export function offerChoices({ root, bar, frame, onChoose, listed }) {
  const listening = new AbortController();
  const { signal } = listening;
  const targets = [...root.querySelectorAll("[data-target]")];
  const roles = new Map(targets.map((target) => [target, target.getAttribute("role") ?? "img"]));
  const showInBar = listed
    ? createActionList({ root, bar, frame, choose, clear, point, signal })
    : showPicks;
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

  /** Marks the targets with these names, as what a click would choose. */
  function point(names) {
    for (const target of targets) {
      target.toggleAttribute("data-pointed", names.includes(target.dataset.target));
    }
  }

  function draw() {
    const focused = root.contains(document.activeElement);
    const open = within(picks);
    const byNextPick = Map.groupBy(open, (choice) => choice.picks[picks.length]);
    root.toggleAttribute("data-picking", picks.length > 0);
    for (const target of targets) {
      const name = target.dataset.target;
      const next = byNextPick.get(name) ?? [];
      target.toggleAttribute("data-offered", next.length > 0);
      target.toggleAttribute("data-picked", picks.includes(name));
      if (listed) continue;
      const usable = next.length > 0 || picks.includes(name);
      target.setAttribute("role", usable ? "button" : roles.get(target));
      if (usable) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
      if (next.length === 1) target.title = next[0].label;
    }
    showInBar(open, picks);
    if (focused && listed) root.focus({ preventScroll: true });
    else if (focused && !document.activeElement.matches("[data-offered], [data-picked]")) {
      const first =
        bar.querySelector("[data-action]:not(p ~ *)") ?? root.querySelector("[data-offered]");
      (first ?? bar.querySelector("button")).focus({ preventScroll: true });
    }
  }

  function showPicks(open) {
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
  }

  function likeness(name) {
    const { kind, face } = targets.find((target) => target.dataset.target === name).dataset;
    return piece(kind, face);
  }

  function withdraw() {
    // The focus waits on the table, so that the next offer can take it up.
    if (root.contains(document.activeElement)) root.focus({ preventScroll: true });
    listening.abort();
    root.removeAttribute("data-picking");
    for (const target of targets) {
      for (const attribute of OFFER) target.removeAttribute(attribute);
      if (!listed) target.setAttribute("role", roles.get(target));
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

  function onPointer({ target }) {
    if (!bar.contains(target)) point([target.closest("[data-offered]")?.dataset.target]);
  }

  root.addEventListener("click", onInput, { signal });
  root.addEventListener("keydown", onInput, { signal });
  if (listed) root.addEventListener("pointerover", onPointer, { signal });
  draw();
  return withdraw;
}
