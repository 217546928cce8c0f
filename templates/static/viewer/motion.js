// Animates a redrawn board. The board is final at once; copies of the pieces fly over it.

import { UNKNOWN, piece } from "./pieces.js";

const MOST_IN_A_FLIGHT = 12;
const EASING = "cubic-bezier(0.3, 0, 0.2, 1)";

/** Calls `redraw`, and returns the animations that lead from the old board to the new. */
export function animateRedraw(felt, redraw, flights, beatMs) {
  const before = survey(felt);
  redraw();
  const after = survey(felt);
  const animations = [];

  for (const [name, zone] of after) {
    for (const now of zone.pieces) {
      const then = before.get(name).pieces.find((old) => !old.taken && old.face === now.face);
      if (!then) continue;
      then.taken = now.taken = true;
      if (then.x === now.x && then.y === now.y) continue;
      const translate = [`${then.x - now.x}px ${then.y - now.y}px`, "0 0"];
      animations.push(now.element.animate({ translate }, { duration: beatMs, easing: EASING }));
    }
  }

  for (const [faces, path] of flights) {
    for (const face of faces.slice(-MOST_IN_A_FLIGHT)) {
      const start = spot(before.get(path[0]), face);
      const end = spot(after.get(path.at(-1)), face);
      const stops = path
        .slice(0, -1)
        .map((name) => (name === path[0] ? start : before.get(name).landing));
      const duration = beatMs * stops.length;
      animations.push(fly(felt, face, [...stops, end], duration));
      if (end.arriving) animations.push(end.element.animate({ opacity: [0, 0] }, duration));
    }
  }
  return animations;
}

// Where each zone's pieces lie, and where a new one would land.
function survey(felt) {
  const origin = felt.getBoundingClientRect();
  const measure = (element) => {
    const { x, y, width } = element.getBoundingClientRect();
    const { kind, face } = element.dataset;
    return { element, kind, face, width, x: x - origin.x, y: y - origin.y };
  };
  const zones = new Map();
  for (const zone of felt.querySelectorAll("[data-zone]")) {
    const pieces = [...zone.querySelectorAll(".piece")].map(measure);
    const place = zone.querySelector(".piece-place");
    zones.set(zone.dataset.zone, { pieces, landing: place ? measure(place) : pieces.at(-1) });
  }
  return zones;
}

// The piece that left or reached a zone; failing that, its like, or the zone's landing place.
function spot({ pieces, landing }, face) {
  const free = pieces.filter((each) => !each.taken);
  const moved =
    free.find((each) => each.face === face) ??
    free.find((each) => face === UNKNOWN || each.face === UNKNOWN);
  if (!moved) return pieces.findLast((each) => each.face === face) ?? landing;
  moved.taken = true;
  return { ...moved, arriving: true };
}

function fly(felt, face, stops, duration) {
  const size = Math.max(...stops.map((stop) => stop.width));
  const flier = piece(stops[0].kind, face, { "data-flying": true, "aria-hidden": "true" });
  flier.style.width = `${size}px`;
  felt.append(flier);
  const keyframes = stops.map(({ x, y, width }) => ({
    transform: `translate(${x}px, ${y}px) scale(${width / size})`,
    easing: EASING,
  }));
  const animation = flier.animate(keyframes, { duration, fill: "forwards" });
  animation.onfinish = animation.oncancel = () => flier.remove();
  return animation;
}
