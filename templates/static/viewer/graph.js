// The graph of a reviewed game: each seat's chances, and one seat's mistakes and luck.

import { counted, fill, h, range, shape } from "./dom.js";
import { points, sign, tellLuck, tellVerdict, verdictsOf } from "./verdicts.js";

const LEAST_LUCK_SCALE = 0.15; // so that a calm game's luck looks small
const SNAP_PX = 12; // a press this near a mistake goes to it

/** `player` is the viewer's set of commands. The element is hidden while there is no review. */
export function createGraph(player) {
  let review, verdicts, followed, last;
  let index = 0;
  let mistakes = []; // the followed seat's, as indexes of frames

  const key = h("div.graph-key", { role: "group", "aria-label": "Whose mistakes and luck to show" });
  const lines = h("div.graph-lines");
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
        if (event.pointerType === "mouse") plot.setPointerCapture(event.pointerId);
      },
      onpointermove(event) {
        if (event.buttons) goTo(event, 0);
        else showTip(indexAt(event, SNAP_PX));
      },
      onclick: (event) => goTo(event, SNAP_PX),
      onpointerleave: () => (tip.hidden = true),
    },
    lines,
    luck,
    cursor,
    tip,
  );
  const axis = h("div.graph-axis", { "aria-hidden": "true" }, ["100", "0", "Luck"].map(label));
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
    fill(key, range(review.chances[0].length).map(seatButton), h("span.graph-totals"));
    follow(followed ?? verdicts.get(index)?.seat ?? review.seats[0] ?? 0);
  }

  function follow(seat) {
    followed = seat;
    const own = [...verdicts].filter(([, verdict]) => verdict.grade && verdict.seat === seat);
    mistakes = own.map(([at]) => at);
    previous.disabled = next.disabled = !mistakes.length;
    key.querySelectorAll("button").forEach((button, each) => (button.ariaPressed = each === seat));
    key.lastChild.textContent = review.seats.includes(seat)
      ? counted(own.length, "mistake")
      : "Its moves are not judged";
    drawLines(own);
    drawLuck();
    update(index);
  }

  function drawLines(own) {
    const pathOf = (seat) =>
      review.chances.map((row, at) => `${at ? "L" : "M"}${at} ${1 - row[seat]}`).join("");
    const others = range(review.chances[0].length).filter((seat) => seat !== followed);
    const area = { class: "graph-area", "data-line": followed, d: `${pathOf(followed)}V1H0z` };
    const marks = own
      .toSorted(([, a], [, b]) => a.cost - b.cost) // so that the costliest lie on top
      .map(([at, verdict]) => {
        const mark = sign(verdict);
        mark.style.left = across(at);
        mark.style.bottom = `${100 * review.chances[at][followed]}%`;
        return mark;
      });
    const paths = [...others, followed].map((seat) => lineOf(seat, pathOf(seat)));
    paths.at(-1).classList.add("followed");
    fill(lines, drawing(last, shape("path", area), ...paths), marks);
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
    const hint = !index && "Press the graph to go to a move.";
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
