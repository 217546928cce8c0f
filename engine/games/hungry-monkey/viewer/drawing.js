// Draws the boards of scene.py.

import { counted, h } from "../../viewer/dom.js";
import { UNKNOWN, fan, piece, place } from "../../viewer/pieces.js";

export const styles = import.meta.resolve("./drawing.css");

export function centre({ board }) {
  const pile = board.pile.map((card, height) =>
    piece("card", card, { "data-target": height === board.pile.length - 1 && "pile" }),
  );
  const discarded = board.discards.at(-1);
  return [
    heap(
      "draw",
      ["Draw ", h("b", {}, board.draw)],
      piece("card", "kitty", { "aria-label": "The Bad Kitty" }),
      h("span", { "data-zone": "draw" }, board.next ? faceDown(board.next, "draw") : place("card")),
    ),
    heap(
      "pile",
      ["Pile ", h("b", {}, pile.length), board.top && ` · top animal ${board.top}`],
      fan({ "data-zone": "pile" }, [...pile, place("card")]),
    ),
    heap(
      "discards",
      ["Discards ", h("b", {}, board.discards.length)],
      h(
        "span",
        { "data-zone": "discards", title: board.discards.join(" ") },
        discarded ? piece("card", discarded) : place("card"),
      ),
    ),
  ];
}

export const summary = ({ board }, seat) =>
  board.out.includes(seat) ? "out" : `${board[`hand ${seat}`].length} in hand`;

export function holdings({ board }, seat) {
  const hand = handCards(board[`hand ${seat}`], seat);
  const row = board[`row ${seat}`].map((card, slot) => {
    const zone = `slot ${seat} ${slot}`;
    return h("span", { "data-zone": zone }, card ? faceDown(card, zone) : place("card"));
  });
  return [
    fan(
      { "data-zone": `hand ${seat}`, role: "group", "aria-label": "Hand" },
      hand.length ? hand : [place("card")],
    ),
    h("div.face-down-row", { role: "group", "aria-label": "Face-down row" }, row),
  ];
}

const heap = (name, label, ...cards) =>
  h(`div.heap.heap-${name}`, {}, h("div.heap-cards", {}, cards), h("span.zone-label", {}, label));

// A face-down card that the watcher knows shows through its back.
const faceDown = (card, target) =>
  piece("card", card, { "data-target": target, "data-face-down": card !== UNKNOWN });

// Copies lie together under a count, so that any hand takes at most twelve places.
function handCards(hand, seat) {
  if (hand.includes(UNKNOWN)) return hand.map((card) => piece("card", card));
  return [...new Set(hand)].map((card) => {
    const copies = hand.filter((each) => each === card).length;
    const attributes = {
      "data-target": `hand ${seat} ${card}`,
      "data-copies": copies,
      "aria-label": copies > 1 ? `${card}, ${counted(copies, "card")}` : card,
    };
    return piece("card", card, attributes, copies > 1 && h("b.copies", {}, `×${copies}`));
  });
}
