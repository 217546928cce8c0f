// The panel beside a replay: the list of moves, and what lay behind the current one.

import { fill, h } from "./dom.js";
import { isPlain } from "./plain.js";
import { listOptions, sign, verdictsOf } from "./verdicts.js";

const HIDDEN = "?"; // an action that the perspective did not see

export function createMoves(onPick) {
  const list = h("ol.move-list", {
    "aria-label": "Moves",
    tabindex: 0,
    onclick: ({ target }) => target.closest("li") && onPick(target.closest("li").value),
  });
  const decision = h("section.decision", { "aria-label": "The decision", tabindex: 0 });
  const element = h("aside.replay-side", {}, decision, list);
  let cutsOfGame = [];
  let frames = [];
  let hint = "";
  let annotationOf = () => undefined;
  let verdicts = new Map();

  function load(replay, annotations, review) {
    frames = replay.frames;
    hint = hintFor(replay);
    verdicts = review ? verdictsOf(review) : new Map();
    element.toggleAttribute("data-annotated", Object.keys(annotations).length + verdicts.size > 0);
    // A rival's notes are no part of what a seat knew.
    annotationOf = ({ index, mover }) =>
      [null, mover].includes(replay.seat) ? annotations[index - 1] : undefined;
    cutsOfGame = [...new Set(frames.flatMap((frame) => annotationOf(frame)?.cut ?? []))];
    fill(list, frames.map(entry));
  }

  function entry(frame) {
    const { note, log, cut } = annotationOf(frame) ?? {};
    const verdict = verdicts.get(frame.index);
    return h(
      "li",
      { value: frame.index, "data-new-mover": frame.mover !== frames[frame.index - 1]?.mover },
      h("span.move-number", {}, frame.index),
      h(
        "span",
        {},
        frame.notice ? h("span.fault-notice", {}, `${frame.notice} `) : null,
        frame.text,
        verdict?.grade ? sign(verdict) : null,
        note || log ? h("span.move-mark", {}, note ? "note" : "log") : null,
        cut ? h("span.move-mark", {}, "cut") : null,
        frame.result && h("b", {}, ` ${frame.result.text}`),
      ),
    );
  }

  function update(index) {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.children[index];
    current.setAttribute("aria-current", "step");
    // Not scrollIntoView, which would move the page too. A move in sight stays under the pointer.
    const top = current.offsetTop - list.scrollTop;
    if (top < 0 || top + current.offsetHeight > list.clientHeight) {
      list.scrollTop = current.offsetTop - list.clientHeight / 3;
    }
    const told = index ? explain(frames[index], frames[index - 1]) : welcome(hint);
    fill(decision, [...told, ...cutsOfGame.map((why) => h("p.muted", { role: "note" }, why))]);
  }

  function explain(frame, { legal, legal_count: count }) {
    const { note, ms, log, fault } = annotationOf(frame) ?? {};
    const byReferee = frame.faults.some(({ seat }) => seat === frame.mover);
    const who = byReferee ? `For seat ${frame.mover}, the referee` : `Seat ${frame.mover}`;
    // A seat does not know what a rival could have done.
    const did = ["moved", "had no choice"][count] ?? `chose from ${count.toLocaleString("en")}`;
    const time = typeof ms === "number" && h("span.time-used", {}, `${ms.toFixed(1)} ms`);
    const seen = frame.action === HIDDEN ? [] : [frame.action];
    const verdict = verdicts.get(frame.index);
    const rated = new Map(verdict?.options);
    const actions = (legal.length ? legal : seen)
      .filter((action) => !rated.has(action))
      .map((action) => h("li", {}, action === frame.action ? h("mark", {}, action) : action));
    return [
      h("h3", {}, `${who} ${did}`, time),
      fault ? h("p.fault-notice", {}, fault) : null,
      note ? h("p.bot-note", {}, note) : null,
      rated.size > 0 && listOptions(verdict),
      h("ul.legal-actions", { "aria-label": "Legal actions" }, actions),
      log ? h("pre.bot-log", { "aria-label": "Log" }, log) : null,
    ];
  }

  return { element, load, update };
}

function hintFor({ frames, has_secrets: hasSecrets, seat }) {
  if (!isPlain(frames[0])) return hasSecrets && "Striped cards lie face down.";
  const own = hasSecrets && seat === null ? " Under each seat is what it knew." : "";
  return `Gold marks what a move changed.${own}`;
}

const welcome = (hint) => [
  h("h3", {}, "Watching"),
  h("p.muted", {}, "Space plays, ← and → step, + and − set the speed."),
  hint && h("p.muted", {}, hint),
];
