// Draws the boards of scene.py.

import { counted, h } from "../../viewer/dom.js";
import { fan, piece, place } from "../../viewer/pieces.js";

export const styles = import.meta.resolve("./drawing.css");

export function centre({ board }) {
  const left = Object.values(board.bag).reduce((sum, count) => sum + count);
  const sack = h(
    "div.sack",
    { "data-zone": "bag", "data-target": "bag", "aria-label": `Bag, ${counted(left, "chip")}` },
    place("chip", h("b", {}, left)),
  );
  const contents = Object.entries(board.bag).map(([animal, count]) =>
    h("li", { "data-count": count }, piece("chip", animal), h("b", {}, count)),
  );
  const front = board.front.map((chip) => piece("chip", chip, { "data-target": `front ${chip}` }));
  return [
    h("div.bag", {}, sack, h("ul.bag-contents", { "aria-label": "In the bag" }, contents)),
    h(
      "div.front",
      {},
      h("span.zone-label", {}, "In front"),
      fan({ "data-zone": "front" }, [...front, place("chip")]),
    ),
  ];
}

export const summary = ({ board }, seat) => counted(board[`points ${seat}`], "point");

export function holdings({ board }, seat) {
  const zone = `stack ${seat}`;
  const stack = board[zone];
  const chips = stack.map((chip, height) =>
    piece("chip", chip, { title: chip, "data-target": height === stack.length - 1 && zone }),
  );
  const tally = Object.keys(board.bag).map((animal) => {
    const count = stack.filter((chip) => chip === animal).length;
    const bonus = board[`bonuses ${seat}`][animal];
    return h(
      "li",
      { "data-count": count, title: bonus ? `Most of all: ${bonus} points more` : animal },
      piece("chip", animal),
      h("b", {}, count),
      bonus ? h("small.bonus", {}, `+${bonus}`) : null,
    );
  });
  return [
    h(
      "div.stack",
      { role: "group", "aria-label": `Stack of ${stack.length}, bottom first` },
      fan({ "data-zone": zone }, stack.length ? chips : [place("chip")]),
    ),
    h("ul.tally", { "aria-label": "Chips by animal" }, tally),
  ];
}
