// Positions in Forsyth-Edwards Notation, and moves on them in algebraic notation.

const FEN = /^([pnbrqk1-8?]{1,8}\/){7}[pnbrqk1-8?]{1,8} [wb] /i;
const MOVE = /^([NBRQK]?)([a-h]?)([1-8]?)(x?)([a-h][1-8])/;
const FILES = [..."abcdefgh"];
const RANKS = [..."87654321"];
const GLYPHS = { k: "♚", q: "♛", r: "♜", b: "♝", n: "♞", p: "♟\uFE0E" };
const NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

export const isFen = (text) => typeof text === "string" && FEN.test(text);

function read(fen) {
  const [placement, side] = fen.split(" ");
  const rows = placement.replace(/\d/g, (count) => " ".repeat(count)).split("/");
  return { rows, whiteToMove: side === "w" };
}

/** The board, with the watcher's side nearest. `ownTurn` is null if the watcher has no seat. */
export function fenGrid(fen, ownTurn) {
  const { rows, whiteToMove } = read(fen);
  const isTurned = ownTurn !== null && ownTurn !== whiteToMove;
  const facing = (list) => (isTurned ? list.toReversed() : list);
  const cell = (letter, x, y) => {
    const kind = letter.toLowerCase();
    const side = letter === kind ? "black" : "white";
    return {
      colour: (x + y) % 2 ? "#b58863" : "#f0d9b5",
      click: FILES[x] + RANKS[y],
      ...(GLYPHS[kind]
        ? { text: GLYPHS[kind], side, name: `${side} ${NAMES[kind]}` }
        : { text: letter.trim() }),
    };
  };
  return {
    kind: "grid",
    rows: facing(rows.map((row, y) => facing([...row].map((letter, x) => cell(letter, x, y))))),
    moverColours: whiteToMove ? ["white", "black"] : ["black", "white"], // the mover's, the other's
    row_labels: facing(RANKS),
    column_labels: facing(FILES),
  };
}

/** Each pair of squares, from and to, that a legal move may mean. */
export function squaresOf(fen, move) {
  const { rows, whiteToMove } = read(fen);
  if (move.startsWith("O-O")) {
    const rank = whiteToMove ? 1 : 8;
    return [[`e${rank}`, (move.startsWith("O-O-O") ? "c" : "g") + rank]];
  }
  const [, letter, file, rank, , to] = move.match(MOVE) ?? [];
  if (!to) return [];
  if (file && rank) return [[file + rank, to]];
  const kind = letter || "P";
  const wanted = whiteToMove ? kind : kind.toLowerCase();
  const [toX, toY] = [FILES.indexOf(to[0]), RANKS.indexOf(to[1])];

  function reaches(x, y) {
    const [across, down] = [toX - x, toY - y];
    const steps = Math.max(Math.abs(across), Math.abs(down));
    if (kind === "N") return Math.abs(across * down) === 2;
    const [straight, diagonal] = [!across || !down, Math.abs(across) === Math.abs(down)];
    const pawn = down < 0 === whiteToMove && (file ? diagonal && steps === 1 : !across);
    if (!{ P: pawn, B: diagonal, R: straight, Q: straight || diagonal, K: true }[kind]) return false;
    for (let step = 1; step < steps && kind !== "K"; step++) {
      if (rows[y + Math.sign(down) * step][x + Math.sign(across) * step] !== " ") return false;
    }
    return true;
  }

  return RANKS.flatMap((fromRank, y) =>
    FILES.filter((_, x) => rows[y][x] === wanted && reaches(x, y))
      .filter((fromFile) => (!file || fromFile === file) && (!rank || fromRank === rank))
      .map((fromFile) => [fromFile + fromRank, to]),
  );
}
