// Boards in text with lettered columns and numbered rows, and actions that name their squares.

const LETTERS = /^\s*a ?b ?c( ?[d-z])*\s*$/i;
const ROW_NUMBER = /^\s*(\d{1,2})/;
const SQUARES = /^(?:[a-z] )?((?:[a-z]\d{1,2}-?)+)\*?$/i; // such as "f5", "B h9" or "a2a3"

/** For each line, the names of its squares by their places in it. None if rows do not line up. */
export function squaresOfLines(lines) {
  const letters = [...(lines.find((line) => LETTERS.test(line)) ?? "").matchAll(/\S/g)];
  const numbers = lines.map((line) => line.match(ROW_NUMBER));
  const linesUp = numbers.every(
    (number, at) =>
      !number ||
      letters.every(({ index }) => index >= number[0].length && lines[at][index]?.trim()),
  );
  const named = (number) =>
    letters.map((letter) => [letter.index, letter[0].toLowerCase() + number[1]]);
  return numbers.map((number) => new Map(number && linesUp ? named(number) : []));
}

/** The squares that an action names, in order, or null if it is not made of squares. */
export const squaresOfAction = (action) =>
  action.match(SQUARES)?.[1].toLowerCase().match(/[a-z]\d+/g) ?? null;
