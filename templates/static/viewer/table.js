// The drawn table: shows one frame at a time, for a replay or for live play.

import { offerChoices } from "./chooser.js";
import { fill, h, range, refill } from "./dom.js";
import { animateRedraw } from "./motion.js";
import { createPlainDrawing, isPlain } from "./plain.js";

const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th"];
const BEAT_MS = 380;
const LONG_TEXT = 70; // characters
const DRAWING_FAILED = "The game’s drawing failed, so the position is shown plainly.";
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Fills `element` with a table. docs/viewer.md describes the options and the methods. */
export function createTable(element, ownDrawing, options) {
  const { game, players, bots = null, seat = null, live = false, frames = [] } = options;
  const panels = range(players).map((number) =>
    h("section.seat-panel", { "data-seat": number, "aria-label": `Seat ${number}` }),
  );
  const centre = h("div.felt-centre");
  const felt = h("div.felt");
  const caption = h("div.table-caption", { role: "status" });
  const bar = h("div.choice-bar", { hidden: !live });
  const root = h("div.game-table", { "data-game": game, tabindex: -1 }, felt, caption, bar);
  fill(element, root);

  let shown = null;
  let before; // the frame that led to the one on show
  let drawing, plain;
  let failure = ownDrawing?.error;
  let animations = [];
  let withdraw = null;

  /** Lays the empty table out for the drawing that this frame needs, unless that is done. */
  function arrange(frame) {
    const plainly = Boolean(failure) || isPlain(frame);
    if (plainly) {
      plain ??= createPlainDrawing({ seat, players, frames: failure ? frames : frames.filter(isPlain) });
    }
    if (drawing === (plainly ? plain : ownDrawing)) return;
    if (failure) console.warn(failure);
    drawing = plainly ? plain : ownDrawing;
    root.toggleAttribute("data-plain", plainly);
    const [far, near] = plainly && !plain.showsSeats ? [panels, []] : sides(panels, seat);
    const crowded = live && !plainly && far.length > 3;
    fill(
      felt,
      h("div.felt-side", { "data-seats": far.length, "data-crowded": crowded }, far),
      fill(centre),
      h("div.felt-side", { "data-seats": near.length, "data-own": seat !== null }, near),
    );
  }

  function draw(frame) {
    arrange(frame);
    root.dataset.frame = frame.index;
    refill(centre, drawing.centre(frame, before));
    panels.forEach((panel, number) => {
      panel.toggleAttribute("data-to-move", frame.to_move === number);
      panel.toggleAttribute("data-winner", frame.result?.ranks[number] === 1);
      const holdings = h("div.holdings", {}, drawing.holdings(frame, number, before));
      refill(panel, [plate(frame, number, drawing.summary(frame, number)), holdings]);
    });
    if (drawing === plain) plain.keepRoom(felt);
    const notice = [failure && DRAWING_FAILED, frame.notice].filter(Boolean).join(" ");
    fill(
      caption,
      h("p.told", { "data-long": plain && frame.text.length > LONG_TEXT }, frame.text),
      notice ? h("p.fault-notice", {}, notice) : null,
      frame.result && h("p.outcome", {}, frame.result.text),
    );
  }

  function plate(frame, number, summary) {
    const fault = frame.faults.find((each) => each.seat === number);
    return h(
      "header.plate",
      {},
      h("b.plate-seat", { "aria-current": frame.to_move === number && "true" }, `Seat ${number}`),
      h("bdi.plate-bot", { title: bots?.[number] }, bots?.[number]),
      fault && h("span.plate-fault", { title: "The referee moves for this seat" }, fault.kind),
      h("span.plate-summary", {}, summary),
      frame.result && h("b.plate-place", {}, PLACES[frame.result.ranks[number] - 1]),
    );
  }

  async function show(frame, { speed = 1 } = {}) {
    withdraw?.();
    withdraw = null;
    for (const animation of animations) animation.cancel();
    const follows = frame.index - 1 === shown?.index;
    if (frame !== shown) before = frames[frame.index - 1] ?? (follows ? shown : undefined);
    shown = frame;
    try {
      if (follows && !stillness.matches && drawing === ownDrawing && !isPlain(frame)) {
        animations = animateRedraw(felt, () => draw(frame), frame.flights, BEAT_MS / speed);
      } else {
        draw(frame);
      }
    } catch (error) {
      if (drawing !== ownDrawing) throw error;
      failure = error;
      draw(frame);
    }
    await Promise.allSettled(animations.map((animation) => animation.finished));
  }

  function choose(frame, onChoose) {
    if (frame !== shown) show(frame);
    withdraw?.();
    const listed = drawing === plain;
    const offer = listed ? { ...frame, choices: plain.choices(frame, felt) } : frame;
    withdraw = offer.choices.length ? offerChoices({ root, bar, frame: offer, onChoose, listed }) : null;
  }

  /** Makes a plain table as large as any frame of the replay needs. Call it when it is in sight. */
  function reserveRoom() {
    if (!plain || drawing !== plain) return;
    for (const frame of [...plain.framesToMeasure(), shown]) draw(frame);
  }

  return { show, choose, reserveRoom };
}

// A watcher's own seat has the near side to itself. Otherwise the seats share both sides.
function sides(panels, seat) {
  if (seat !== null) return [[...panels.slice(seat + 1), ...panels.slice(0, seat)], [panels[seat]]];
  const half = Math.ceil(panels.length / 2);
  return [panels.slice(0, half), panels.slice(half)];
}
