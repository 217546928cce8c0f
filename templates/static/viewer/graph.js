// The graph of a reviewed game: each seat's chances, and one seat's mistakes and luck.

import { fill, h, range, shape } from "./dom.js";
import { points, sign, tellLuck, tellVerdict, verdictsOf } from "./verdicts.js";

const LEAST_LUCK_SCALE = 0.1; // so that a calm game's luck looks small
const LABELS = ["100", "Chances", "0", "Mistakes", "Luck"];
const SNAP_PX = 12; // a press this near a mistake goes to it
const DRAG_PX = 10; // a finger that scrolls the page strays less

/** `player` is the viewer's set of commands. The element is hidden while there is no review. */
export function createGraph(player) {
  let review, verdicts, followed, last;
  let index = 0;
  let press = {};
  let mistakes = []; // the followed seat's, as indexes of frames

  const key = h("div.graph-key", { role: "group", "aria-label": "Whose mistakes and luck to show" });
  const lines = h("div.graph-lines");
  const signs = h("div.graph-signs");
  const luck = h("div.graph-luck");
  const cursor = h("div.graph-cursor");
  const tip = h("div.graph-tip", { hidden: true });
  const plot = h(
    "div.graph-plot",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": "Chances at each move",
      "aria-valuemin": 0,
      onpointerdown(event) {
        press = { x: event.clientX, isDrag: false };
        if (event.pointerType === "mouse") plot.setPointerCapture(event.pointerId);
      },
      onpointermove(event) {
        if (!event.buttons) showTip(indexAt(event, SNAP_PX));
        else if ((press.isDrag ||= Math.abs(event.clientX - press.x) > DRAG_PX)) goTo(event, 0);
      },
      onclick: (event) => press.isDrag || goTo(event, SNAP_PX),
      onpointerleave: () => (tip.hidden = true),
    },
    lines,
    signs,
    luck,
    cursor,
    tip,
  );
  const axis = h("div.graph-axis", { "aria-hidden": "true" }, LABELS.map(label));
  const told = h("p.graph-told", { role: "status" });
  const [previous, next] = [
    jumpButton(-1, "‹", "Previous mistake (P)"),
    jumpButton(1, "Next mistake ›", "Next mistake (N)"),
  ];
  const element = h(
    "section.graph",
    { "aria-label": "Graph of the review", hidden: true },
    key,
    h("div.graph-body", {}, axis, plot),
    h("div.graph-foot", {}, told, h("div.graph-jumps", {}, previous, next)),
  );

  function jumpButton(direction, text, name) {
    const attributes = { type: "button", title: name, "aria-label": name };
    return h("button.quiet", { ...attributes, onclick: () => jump(direction) }, text);
  }

  const across = (at) => `${(100 * at) / (last || 1)}%`;

  function indexAt({ clientX }, snapPx) {
    const { left, width } = plot.getBoundingClientRect();
    const exact = ((clientX - left) / width) * last;
    const distance = (at) => Math.abs(at - exact);
    const [nearest] = mistakes.toSorted((a, b) => distance(a) - distance(b));
    if (distance(nearest) * width < snapPx * last) return nearest;
    return Math.max(0, Math.min(Math.round(exact), last));
  }

  function goTo(event, snapPx) {
    tip.hidden = true;
    const at = indexAt(event, snapPx);
    if (at !== index) player.go(at);
  }

  function showTip(at) {
    const verdict = mistakes.includes(at) && verdicts.get(at);
    const cost = verdict && `, ${verdict.grade} of ${points(verdict.cost)}`;
    fill(tip, `Move ${at}: ${points(review.chances[at][followed])}`, cost);
    tip.style.setProperty("--across", across(at));
    tip.hidden = false;
  }

  /** Goes round from the last mistake to the first. */
  function jump(direction) {
    const inOrder = direction > 0 ? mistakes : mistakes.toReversed();
    const target = inOrder.find((at) => (at - index) * direction > 0) ?? inOrder[0];
    if (target !== undefined) player.go(target);
  }

  /** `at` is the index of the frame that is about to be shown. */
  function load(loaded, bots, at) {
    element.hidden = !loaded;
    if (loaded !== review) followed = undefined;
    review = loaded;
    mistakes = [];
    if (!review) return;
    verdicts = verdictsOf(review);
    last = review.chances.length - 1;
    index = Math.min(at, last);
    plot.ariaValueMax = last;
    const seatButton = (seat) =>
      h(
        "button.quiet",
        { type: "button", title: bots?.[seat], onclick: () => follow(seat) },
        drawing(1, lineOf(seat, "M0 .5H1")),
        `Seat ${seat}`,
        h("b"),
      );
    fill(key, range(review.chances[0].length).map(seatButton));
    follow(followed ?? verdicts.get(index)?.seat ?? review.seats[0] ?? 0);
  }

  function follow(seat) {
    followed = seat;
    const own = [...verdicts].filter(([, verdict]) => verdict.grade && verdict.seat === seat);
    mistakes = own.map(([at]) => at);
    previous.disabled = next.disabled = !mistakes.length;
    key.querySelectorAll("button").forEach((button, each) => (button.ariaPressed = each === seat));
    drawLines();
    drawSigns(own);
    drawLuck();
    update(index);
  }

  function drawLines() {
    const pathOf = (seat) =>
      review.chances.map((row, at) => `${at ? "L" : "M"}${at} ${1 - row[seat]}`).join("");
    const others = range(review.chances[0].length).filter((seat) => seat !== followed);
    const area = { class: "graph-area", "data-line": followed, d: `${pathOf(followed)}V1H0z` };
    const dot = (at) => `M${at} ${1 - review.chances[at][followed]}h0`;
    const dots = shape("path", { class: "graph-dots", d: mistakes.map(dot).join("") });
    const paths = [...others, followed].map((seat) => lineOf(seat, pathOf(seat)));
    paths.at(-1).classList.add("followed");
    fill(lines, drawing(last, shape("path", area), ...paths, dots));
  }

  function drawSigns(own) {
    const marks = own
      .toSorted(([, a], [, b]) => a.cost - b.cost) // so that the costliest lie on top
      .map(([at, verdict]) => {
        const mark = sign(verdict);
        mark.style.left = across(at);
        return mark;
      });
    const none = review.seats.includes(followed) ? "None" : "This seat’s moves are not judged";
    fill(signs, marks.length ? marks : none);
  }

  function drawLuck() {
    const own = review.luck.map((row) => row[followed]);
    const scale = 2 * own.reduce((most, each) => Math.max(most, Math.abs(each)), LEAST_LUCK_SCALE);
    const bars = (name, side) => {
      const bar = (each, at) => (each * side > 0 ? `M${at} .5v${(-each / scale).toFixed(3)}` : "");
      return shape("path", { class: name, d: own.map(bar).join("") });
    };
    fill(luck, drawing(last, bars("good-luck", 1), bars("bad-luck", -1)));
  }

  function update(at, playing = false) {
    index = at;
    if (!review) return;
    const chances = review.chances[index];
    key.querySelectorAll("b").forEach((each, seat) => (each.textContent = points(chances[seat])));
    cursor.style.left = across(index);
    plot.ariaValueNow = index;
    plot.ariaValueText = `Move ${index}: seat ${followed} has ${points(chances[followed])} of 100`;
    const verdict = verdicts.get(index);
    const ofLuck = tellLuck(followed, review.luck[index][followed]);
    const hint = !index && "The best possible result is 100 points. Press the graph to go to a move.";
    told.ariaLive = playing ? "off" : "polite";
    fill(told, verdict && tellVerdict(verdict), " ", h("span.muted", {}, ofLuck, " ", hint));
  }

  return { element, load, update, jump };
}

const label = (text) => h("span", {}, text);

const lineOf = (seat, d) => shape("path", { class: "graph-line", "data-line": seat, d });

/** A picture that is stretched over its parent: `width` across, and 1 down. */
function drawing(width, ...paths) {
  const stretched = { viewBox: `0 0 ${width || 1} 1`, preserveAspectRatio: "none" };
  return shape("svg", { ...stretched, "aria-hidden": "true" }, ...paths);
}
