// Playing cards as text writes them: "QS" for the queen of spades, or a hand as a line for each suit.

const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const CARDS = /^\s*([2-9TJQKA][SHDC](\s+|$))+$/;
const SUIT_LINE = /^([SHDC]) (?:none|([2-9TJQKA]+))\s*$/;

function card(code) {
  const text = code[0].replace("T", "10") + SUITS[code[1]];
  return { $shape: "card", text, click: code, isSmall: true };
}

/** The cards that these lines name, or null if they are something else. */
export function cardsIn(lines) {
  if (lines.length === 1 && CARDS.test(lines[0])) return lines[0].trim().split(/\s+/).map(card);
  const suits = lines.map((line) => line.match(SUIT_LINE));
  if (suits.length !== 4 || suits.includes(null)) return null;
  return suits.flatMap(([, suit, ranks = ""]) => [...ranks].map((rank) => card(rank + suit)));
}

/** A line of cards with signs for the suits, each in its letter's place. Other lines stay. */
export const withSuitSigns = (line) =>
  CARDS.test(line) ? line.replace(/[SHDC]/g, (suit) => SUITS[suit]) : line;
