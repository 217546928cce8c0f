// Draws any value of a view, and marks what differs from the value before.

import { squaresOfLines } from "./coordinates.js";
import { h } from "./dom.js";
import { shapeOf } from "./plain-shapes.js";

const NOTHING = "–";
const RED_SUITS = /[♥♦♡♢]/;
// A line of a board drawn in text: it has no letters but those of its pieces.
const BOARD_LINE = /^[^a-np-wyzA-NP-WYZ:]{3,}$/;
const DENSE = /[!-/:-~]{3}/;
const MOST_SPREAD = 24; // characters in a line

export const same = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** `before` is undefined if there is nothing to compare with. */
export function drawValue(value, before, turns = {}) {
  const shape = shapeOf(value, turns.now);
  const old = before === undefined ? undefined : shapeOf(before, turns.before);
  const changed = before !== undefined && !same(value, before);
  return KINDS[shape.kind](shape, old?.kind === shape.kind ? old : undefined, changed);
}

/** Sets CSS variables. The site's security policy allows this, but no style attribute. */
export function styled(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    if (value !== undefined && value !== null) element.style.setProperty(`--${name}`, value);
  }
  return element;
}

function word({ text }, _, changed) {
  return h("span.plain-word", { "data-changed": changed, "data-empty": !text }, text || NOTHING);
}

function card({ text, colour, click, isSmall }, _, changed) {
  const attributes = { "data-changed": changed, "data-target": click, "data-face-down": !text };
  if (!text) Object.assign(attributes, { role: "img", "aria-label": "face-down card" });
  return styled(h(isSmall ? "span.plain-card.small" : "span.plain-card", attributes, h("span", {}, text)), {
    ink: colour ?? (RED_SUITS.test(text) ? "#c22b1f" : null),
    letters: [...(text ?? "")].length,
  });
}

function svg({ markup, description }) {
  // As an image, it can run no script and touch nothing on the page.
  const src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(markup)}`;
  return h("img.plain-picture", { src, alt: description });
}

function record({ entries }, old, changed) {
  const rows = Object.entries(entries).flatMap(([key, value]) => [
    h("dt", {}, key.replaceAll("_", " ")),
    h("dd", {}, drawValue(value, old && (old.entries[key] ?? null))),
  ]);
  return rows.length ? h("dl.plain-record", {}, rows) : word({}, undefined, changed);
}

function list({ items }, old, changed) {
  if (!items.length) return word({}, undefined, changed);
  const isNested = items.some((item) => item !== null && typeof item === "object" && !item.$shape);
  const befores = old ? counterparts(items, old.items, isNested) : [];
  return h(
    isNested ? "ol.plain-rows" : "ul.plain-items",
    { start: isNested && 0 },
    items.map((item, at) => h("li", {}, drawValue(item, befores[at]))),
  );
}

/** What each item was before: the same place in a list of rows or of one length, else its like. */
function counterparts(items, oldItems, isNested) {
  if (isNested || items.length === oldItems.length) return items.map((_, at) => oldItems[at] ?? null);
  const left = new Map();
  for (const key of oldItems.map((item) => JSON.stringify(item))) {
    left.set(key, (left.get(key) ?? 0) + 1);
  }
  return items.map((item) => {
    const key = JSON.stringify(item);
    left.set(key, (left.get(key) ?? 0) - 1);
    return left.get(key) >= 0 ? item : null;
  });
}

function grid({ rows, colour, row_labels: rowLabels = [], column_labels: columnLabels = [] }, old) {
  const side = (text) => rowLabels.length > 0 && h("th", { scope: "row" }, text);
  const body = rows.map((row, y) =>
    h(
      "tr",
      {},
      side(rowLabels[y]),
      row.map((each, x) => cell(each, old?.rows[y]?.[x])),
    ),
  );
  const foot = columnLabels.map((text) => h("th", { scope: "col" }, text));
  const isChequered = rows.every((row) => row.every((each) => each.colour));
  const table = h(
    "table.plain-grid",
    { "data-coloured": Boolean(colour), "data-chequered": isChequered },
    h("tbody", {}, body),
    foot.length > 0 && h("tfoot", {}, h("tr", {}, side(""), foot)),
  );
  return styled(table, {
    rows: rows.length,
    columns: Math.max(1, ...rows.map((row) => row.length)) + (rowLabels.length ? 0.6 : 0),
    square: colour,
  });
}

function cell({ text = "", piece, colour, click, side, name }, old) {
  const changed = old && (text !== (old.text ?? "") || piece !== old.piece || colour !== old.colour);
  const label = name ?? (text ? null : piece);
  const content = h(
    piece ? "span.plain-piece" : "span",
    { "data-side": side, role: label ? "img" : null, "aria-label": label },
    text,
  );
  return styled(h("td", { "data-changed": changed, "data-target": click }, content), {
    "piece-colour": piece,
    square: colour,
    letters: side || text.length < 3 ? null : text.length,
  });
}

function lines({ lines: all }, old) {
  const squares = squaresOfLines(all);
  const isOfBoard = (line, at) => BOARD_LINE.test(line) || squares[at].size > 0;
  const board = all.filter(isOfBoard);
  const isBoard = board.length >= 3 && board.length * 2 > all.length;
  const width = Math.max(...(isBoard ? board : all).map((line) => line.length));
  // Cells with no gaps between them are spread out, which makes them about square.
  const dense = board.filter((line) => DENSE.test(line));
  const isSpread = isBoard && width <= MOST_SPREAD && dense.length * 2 > Math.max(board.length, 6);
  const hasDiscs = isSpread || (isBoard && !board.some((line) => /[^\s\d]{2}/.test(line)));
  const drawn = all.map((line, at) =>
    h(
      "span",
      { "data-caption": line.trimEnd().length > width + 1 },
      runs(line, old && (old.lines[at] ?? ""), isBoard && isOfBoard(line, at), squares[at]),
    ),
  );
  const looks = { "data-board": isBoard, "data-spread": isSpread, "data-discs": hasDiscs };
  return styled(h("pre.plain-lines", looks, drawn), { rows: all.length, columns: width });
}

/** A line as text, with elements for its pieces, its named squares and what changed. */
function runs(line, old, hasPieces, squares) {
  const [now, then] = [[...line], [...(old ?? line)]];
  const pieces = [];
  now.forEach((text, at) => {
    const changed = text !== then[at] && (hasPieces || text !== " ");
    const isPiece = hasPieces && /[xobw]/i.test(text);
    const mark = isPiece ? text.toLowerCase() : RED_SUITS.test(text) && "red";
    const square = squares.get(at);
    const last = pieces.at(-1);
    const isJoined = !hasPieces && !square && !last?.square && !mark && !last?.mark;
    if (isJoined && last?.changed === changed) last.text += text;
    else pieces.push({ text, changed, mark, square });
  });
  return pieces.map(({ text, changed, mark, square }) =>
    changed || mark || square
      ? h("span", { "data-changed": changed, "data-mark": mark, "data-target": square }, text)
      : text,
  );
}

const KINDS = { word, card, svg, record, list, grid, lines };
