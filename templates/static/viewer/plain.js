// The drawing of a game that has none in JavaScript: its views, laid out part by part.
// A named part keeps its place and the most room that it has needed, so that the table stays still.

import { squaresOfAction } from "./coordinates.js";
import { h, inPoints } from "./dom.js";
import { isFen, squaresOf } from "./fen.js";
import { drawValue, same, styled } from "./plain-elements.js";
import { partsOf, shapeOf } from "./plain-shapes.js";

const MOST_PLACES_KEPT = 30; // with more parts than this, one that is absent gives up its place
const EVEN_SAMPLES = 6;

export const isPlain = (frame) => "$views" in frame.board;

/** A drawing for one table. `frames` are those of the whole game, if it is a replay. */
export function createPlainDrawing({ seat, players, frames }) {
  const places = []; // every part seen so far, in order
  const sizes = new Map(); // in em, by data-place
  const parsed = new WeakMap();

  /** The frame's parts: once if it has one view, or else once for each seat. */
  function viewsOf(frame) {
    if (!parsed.has(frame)) {
      parsed.set(frame, (frame.board.$views ?? [frame.board]).map((view) => partsOf(view, players)));
      notePlaces(frame);
    }
    return parsed.get(frame);
  }

  function notePlaces(frame) {
    const views = parsed.get(frame);
    for (const parts of views) {
      let next = 0;
      for (const [key, { label, value }] of parts) {
        let at = places.findIndex((each) => each.key === key);
        if (at < 0) places.splice((at = next), 0, { key, label, length: -1, isPrivate: false });
        const [place, { length }] = [places[at], JSON.stringify(value)];
        if (length > place.length) {
          Object.assign(place, { length, largestIn: frame });
          place.isBoard ||= isBoard(value, label);
        }
        place.isPrivate ||= views.some((other) => !same(other.get(key)?.value, value));
        place.isInPlay ||= !frame.result;
        next = at + 1;
      }
    }
  }

  function layOut(frame, before, number, isPrivate) {
    const [parts, oldParts] = [viewsOf(frame)[number], before && viewsOf(before)[number]];
    if (!parts) return null;
    const turns = { now: isOwnTurn(frame), before: before && isOwnTurn(before) };
    const hasPlace = ({ key, label, isInPlay }) =>
      parts.has(key) || (label && isInPlay && places.length <= MOST_PLACES_KEPT);
    const shown = places.filter((place) => place.isPrivate === isPrivate && hasPlace(place));
    function part({ key, label }) {
      const old = oldParts ? (oldParts.get(key)?.value ?? null) : undefined;
      return h(
        "div.plain-part",
        { "data-place": isPrivate ? `own ${key}` : key, "data-absent": !parts.has(key) },
        label ? h("span.zone-label", {}, label) : null,
        drawValue(parts.get(key)?.value ?? null, old, turns),
      );
    }
    const facts = shown.filter((place) => !place.isBoard).map(part);
    const boards = shown.filter((place) => place.isBoard).map(part);
    const beside = facts.length > 0 && h("div.plain-facts", {}, facts);
    return shown.length > 0 && h("div.plain-view", {}, boards, beside);
  }

  const isOwnTurn = (frame) => (seat === null ? null : isTurnOf(seat, frame));

  function summary(frame, number) {
    const shapes = [...viewsOf(frame)[0].values()].map(({ value }) => shapeOf(value));
    const grid = shapes.find((shape) => shape.kind === "grid");
    const colour = grid?.seat_colours?.[number] ?? grid?.moverColours?.[isTurnOf(number, frame) ? 0 : 1];
    const disc = colour && h("span.seat-colour", { role: "img", "aria-label": colour, title: colour });
    const scores = frame.result?.scores;
    return [scores && inPoints(scores[number]), disc && styled(disc, { "piece-colour": colour })];
  }

  /** The frame's choices, each with the targets on the table that make it, if any do. */
  function choices(frame, felt) {
    const targets = new Set([...felt.querySelectorAll("[data-target]")].map((each) => each.dataset.target));
    const fen = [...viewsOf(frame)[0].values()].find(({ value }) => isFen(value))?.value;
    return frame.choices.flatMap((choice) => {
      if (choice.picks.length) return choice;
      const { action } = choice;
      const ways = fen ? squaresOf(fen, action) : [!targets.has(action) && squaresOfAction(action)];
      return (ways[0] ? ways : [[action]]).map((picks) => ({ ...choice, picks }));
    });
  }

  /** Gives each part that has just been drawn the most room that it has had. */
  function keepRoom(felt) {
    const elements = [...felt.querySelectorAll("[data-place]")];
    for (const element of elements) {
      const em = parseFloat(getComputedStyle(element).fontSize);
      const { width, height } = element.getBoundingClientRect();
      const [wide, high] = sizes.get(element.dataset.place) ?? [0, 0];
      sizes.set(element.dataset.place, [Math.max(wide, width / em), Math.max(high, height / em)]);
    }
    for (const { dataset, style } of elements) {
      const [wide, high] = sizes.get(dataset.place);
      style.minWidth = `min(100%, ${wide}em)`;
      style.minHeight = `${high}em`;
    }
  }

  /** Forgets the room kept so far, and returns the frames that are likely to need most. */
  function framesToMeasure() {
    sizes.clear();
    const stride = Math.ceil(frames.length / EVEN_SAMPLES);
    const spread = frames.filter((_, at) => (frames.length - 1 - at) % stride === 0);
    return new Set([...spread, ...places.map((place) => place.largestIn)]);
  }

  frames.forEach(viewsOf);
  return {
    showsSeats: places.some((place) => place.isPrivate),
    centre: (frame, before) => [layOut(frame, before, 0, false) || h("div")],
    holdings: (frame, number, before) => layOut(frame, before, number, true),
    summary,
    choices,
    keepRoom,
    framesToMeasure,
  };
}

/** At the end, this is whether the turn would have passed to the seat. */
const isTurnOf = (seat, { to_move: toMove, mover }) =>
  toMove === null ? mover !== seat : toMove === seat;

function isBoard(value, label) {
  const { kind, lines } = shapeOf(value);
  return kind === "grid" || kind === "svg" || (kind === "lines" && (!label || lines.length > 6));
}
