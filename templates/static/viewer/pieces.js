// The chips and cards. A game's styles give each its picture.

import { h } from "./dom.js";

export const UNKNOWN = "?";

/** `kind` is "chip" or "card"; `face` is the name that actions and views use. */
export function piece(kind, face, attributes = {}, ...children) {
  const label = face === UNKNOWN ? "unknown card" : face;
  return h(
    "span.piece",
    { "data-kind": kind, "data-face": face, role: "img", "aria-label": label, ...attributes },
    ...children,
  );
}

/** An empty place of a piece's size, where flying pieces land. */
export const place = (kind, ...children) =>
  h("span.piece-place", { "data-kind": kind }, ...children);

/** A line of pieces that overlap as far as they must. */
export const fan = (attributes, pieces) =>
  h(
    "div.fan",
    attributes,
    pieces.map((each) => h("span.fan-step", {}, each)),
  );
