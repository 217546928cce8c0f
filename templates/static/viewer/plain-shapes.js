// Decides how a piece of a view is best shown: as a grid, a list, lines of text, and so on.

import { fenGrid, isFen } from "./fen.js";
import { cardsIn, withSuitSigns } from "./playing-cards.js";

const EMPTY_MARKS = new Set(["", ".", " ", "-", "_", "+"]);
const PIECE_COLOURS = { x: "var(--mark-x)", o: "var(--mark-o)" };
const BOARD = /board|grid|map/i;
const LABELLED_LINE = /^([A-Za-z][\w' ]{1,28}):(?:\s+(.*))?$/;
const FIELDS_IN_BRACKETS = /^(\[[^[\]]+\]){2,}$/;

const isScalar = (value) => value === null || typeof value !== "object";
const isRecord = (value) => !isScalar(value) && !Array.isArray(value) && !value.$shape;
const linesOf = (text) => text.replace(/^\n+/, "").trimEnd().split("\n");

/** A view's parts by key, each with its `label` (perhaps empty) and its `value`. */
export function partsOf(view, players) {
  const entries = isRecord(view) ? Object.entries(view) : [["", view]];
  const parts = new Map();
  for (const [name, whole] of entries) {
    const pieces = typeof whole === "string" ? labelledPieces(whole) : [["", bySeat(name, whole, players)]];
    for (const [inner, value] of pieces) {
      const isAlone = entries.length === 1 && (typeof value === "string" || BOARD.test(name));
      const label = inner || (isAlone || pieces.length > 1 ? "" : name.replaceAll("_", " "));
      let key = `${name}/${inner}`;
      while (parts.has(key)) key += "+";
      parts.set(key, { label, value });
    }
  }
  return parts;
}

/** A list with a list for each seat, such as their hands, is no grid even if they are as long. */
function bySeat(name, value, players) {
  const isBySeat = Array.isArray(value) && value.length === players && value.every(Array.isArray);
  return isBySeat && name && !BOARD.test(name) ? { $shape: "list", items: value } : value;
}

/** Splits text at lines such as "Dice: 4 6", or into fields such as "[Pot: 2]". */
function labelledPieces(text) {
  const inBrackets = FIELDS_IN_BRACKETS.test(text.trim());
  const lines = inBrackets ? text.trim().slice(1, -1).split("][") : linesOf(text);
  if (lines.length === 1) return [["", text]];
  const pieces = [];
  let open = null; // the piece that takes the next line
  lines.forEach((line, at) => {
    const [, label, rest] = line.trimEnd().match(LABELLED_LINE) ?? [];
    if (open?.label) {
      if (line.trim()) open.lines.push(line);
      else open = null;
    } else if (label && (rest || at > 0 || lines.includes(""))) {
      pieces.push({ label, lines: rest ? [rest] : [] });
      const isHeading = !rest && !lines[at - 1]?.trim();
      open = isHeading ? pieces.at(-1) : null;
    } else if (open) {
      open.lines.push(line);
    } else if (line.trim()) {
      pieces.push({ label: "", lines: [line] });
      open = inBrackets ? null : pieces.at(-1);
    }
  });
  return pieces.map((piece) => [piece.label, piece.lines.join("\n")]);
}

/** The value's `kind`, with what plain-elements.js needs to draw that kind. */
export function shapeOf(value, ownTurn = null) {
  if (typeof value === "string") return shapeOfText(value, ownTurn);
  if (isScalar(value)) return { kind: "word", text: wordFor(value) };
  if (value.$shape) return { ...value, kind: value.$shape };
  if (isRecord(value)) return { kind: "record", entries: value };
  if (isPicture(value)) return gridOf(value.map((row) => [...row]));
  if (value.every((row) => Array.isArray(row) && row.every(isScalar)) && isRectangle(value)) {
    return gridOf(value);
  }
  return { kind: "list", items: value };
}

function shapeOfText(text, ownTurn) {
  if (isFen(text)) return fenGrid(text, ownTurn);
  const lines = linesOf(text);
  const cards = cardsIn(lines);
  if (cards) return { kind: "list", items: cards };
  if (lines.length === 1) return { kind: "word", text: lines[0].trim() };
  const isGrid = isPicture(lines) && !lines.some((line) => line.includes(" "));
  if (isGrid) return gridOf(lines.map((line) => [...line]));
  return { kind: "lines", lines: lines.map(withSuitSigns) };
}

function wordFor(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (value === null) return "";
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
}

const isRectangle = (rows) =>
  rows.length >= 3 && rows.every((row) => row.length >= 3 && row.length === rows[0].length);

/** Whether these are rows of one-character cells, and not just words of one length. */
function isPicture(rows) {
  if (!rows.every((row) => typeof row === "string") || !isRectangle(rows)) return false;
  const marks = new Set(rows.join(""));
  const hasFiller = rows.some((row) => /^[.\-_+]|\.$|\.\./.test(row));
  return marks.size <= 4 || hasFiller;
}

function gridOf(rows) {
  const cellOf = (value) => {
    const text = typeof value === "string" ? value : wordFor(value);
    if (EMPTY_MARKS.has(text)) return {};
    if (text === "#") return { colour: "var(--edge)", name: text };
    const mark = text.toLowerCase();
    return { text, piece: Object.hasOwn(PIECE_COLOURS, mark) ? PIECE_COLOURS[mark] : undefined };
  };
  return { kind: "grid", rows: rows.map((row) => row.map(cellOf)) };
}
