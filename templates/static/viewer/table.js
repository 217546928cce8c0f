// The drawn table: shows one frame at a time, for a replay or for live play.

import { offerChoices } from "./chooser.js";
import { fill, h, range, refill } from "./dom.js";
import { animateRedraw } from "./motion.js";

const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th"];
const BEAT_MS = 380;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Fills `element` with a table. docs/viewer.md describes the options and the methods. */
export function createTable(element, drawing, options) {
  const { game, players, bots = null, seat = null, live = false } = options;
  const panels = range(players).map((number) =>
    h("section.seat-panel", { "data-seat": number, "aria-label": `Seat ${number}` }),
  );
  const centre = h("div.felt-centre");
  const [far, near] = sides(panels, seat);
  const felt = h(
    "div.felt",
    {},
    h("div.felt-side", { "data-seats": far.length, "data-crowded": live && far.length > 3 }, far),
    centre,
    h("div.felt-side", { "data-seats": near.length, "data-own": seat !== null }, near),
  );
  const caption = h("div.table-caption", { role: "status" });
  const bar = h("div.choice-bar", { hidden: !live });
  const root = h("div.game-table", { "data-game": game, tabindex: -1 }, felt, caption, bar);
  fill(element, root);

  let shown = null;
  let animations = [];
  let withdraw = null;

  function draw(frame) {
    root.dataset.frame = frame.index;
    refill(centre, drawing.centre(frame));
    panels.forEach((panel, number) => {
      panel.toggleAttribute("data-to-move", frame.to_move === number);
      panel.toggleAttribute("data-winner", frame.result?.ranks[number] === 1);
      const holdings = h("div.holdings", {}, drawing.holdings(frame, number));
      refill(panel, [plate(frame, number), holdings]);
    });
    fill(
      caption,
      h("p.told", {}, frame.text),
      frame.notice ? h("p.fault-notice", {}, frame.notice) : null,
      frame.result && h("p.outcome", {}, frame.result.text),
    );
  }

  function plate(frame, number) {
    const fault = frame.faults.find((each) => each.seat === number);
    return h(
      "header.plate",
      {},
      h("b.plate-seat", { "aria-current": frame.to_move === number && "true" }, `Seat ${number}`),
      h("bdi.plate-bot", { title: bots?.[number] }, bots?.[number]),
      fault && h("span.plate-fault", { title: "The referee moves for this seat" }, fault.kind),
      h("span.plate-summary", {}, drawing.summary(frame, number)),
      frame.result && h("b.plate-place", {}, PLACES[frame.result.ranks[number] - 1]),
    );
  }

  async function show(frame, { speed = 1 } = {}) {
    withdraw?.();
    withdraw = null;
    for (const animation of animations) animation.cancel();
    const follows = frame.index - 1 === shown?.index;
    shown = frame;
    if (follows && !stillness.matches) {
      animations = animateRedraw(felt, () => draw(frame), frame.flights, BEAT_MS / speed);
      await Promise.allSettled(animations.map((animation) => animation.finished));
    } else {
      draw(frame);
    }
  }

  function choose(frame, onChoose) {
    if (frame !== shown) show(frame);
    withdraw?.();
    withdraw = frame.choices.length ? offerChoices({ root, bar, frame, onChoose }) : null;
  }

  return { show, choose };
}

// A watcher's own seat has the near side to itself. Otherwise the seats share both sides.
function sides(panels, seat) {
  if (seat !== null) return [[...panels.slice(seat + 1), ...panels.slice(0, seat)], [panels[seat]]];
  const half = Math.ceil(panels.length / 2);
  return [panels.slice(0, half), panels.slice(half)];
}
