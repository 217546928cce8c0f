// What a game's review says of each move, in words and signs. docs/viewer.md describes a review.

import { h } from "./dom.js";

const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??", fault: "!" };
const LEAST_LUCK_TOLD = 0.005;

/** A game score as people read it: a win is 100 points. */
export const points = (score) => (100 * score).toFixed(1);

const capital = (word) => word[0].toUpperCase() + word.slice(1);
const code = (action) => h("code", {}, action);

/** The judged seats' verdicts and faults, by the index of the frame that follows each. */
export function verdictsOf({ moves, faults, seats, chances }) {
  const own = faults.filter(({ seat }) => seats.includes(seat));
  const all = [...moves, ...own.map((fault) => ({ ...fault, grade: "fault" }))];
  const indexed = all.map((each) => [Math.min(each.at + 1, chances.length - 1), each]);
  return new Map(indexed.sort(([a], [b]) => a - b));
}

export const sign = ({ grade }) =>
  h("span.grade", { "data-grade": grade, role: "img", "aria-label": grade }, SIGNS[grade]);

export function tellVerdict(verdict) {
  const { seat, action, best, cost, kind, grade } = verdict;
  if (!grade) {
    const how = action === best ? ["the best move."] : ["about as good as ", code(best), "."];
    return [`Seat ${seat} chose `, code(action), ", ", ...how];
  }
  return [
    sign(verdict),
    h("b", {}, ` ${capital(grade)}, ${points(cost)} points.`),
    ` Seat ${seat} ${kind}.`,
    ...(best === undefined ? [] : [" Best was ", code(best), "."]),
  ];
}

export function tellLuck(seat, luck) {
  if (Math.abs(luck) < LEAST_LUCK_TOLD) return "";
  return `Seat ${seat} had ${points(Math.abs(luck))} points of ${luck > 0 ? "good" : "bad"} luck.`;
}

/** The best actions and the chosen one, each with the chances that it left. */
export function listOptions({ options, action, grade }) {
  const row = ([option, chances]) =>
    h(
      "li",
      { "data-grade": option === action && grade },
      option === action ? h("mark", {}, option) : h("span", {}, option),
      h("span.option-chances", {}, points(chances)),
    );
  const label = "The best actions, with the chances that each left";
  return h("ol.legal-actions.options", { "aria-label": label, title: label }, options.map(row));
}
