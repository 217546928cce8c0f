// The replay viewer: a table, its controls, the list of moves and the graph of any review.

import { createControls, handleKey } from "./controls.js";
import { fill, h } from "./dom.js";
import { loadDrawing } from "./drawings.js";
import { fit, toggleFullScreen } from "./fitting.js";
import { readNumber, writeNumbers } from "./fragment.js";
import { createGraph } from "./graph.js";
import { createMoves } from "./moves.js";
import { createTable } from "./table.js";

const MOVE_MS = 1100;
const REST_MS = 250; // after an animation that outlasts a move's time
const ADDRESS_DELAY_MS = 300; // browsers limit how often a page may change its address

/** Fills `element` with a viewer. docs/viewer.md describes `open`. */
export function createViewer(element) {
  const state = { index: 0, speed: 1, playing: false };
  let source, replay, table, addressTimer;
  // Each counts up, so that a load or a wait can tell that it has been overtaken.
  let loads = 0;
  let shows = 0;

  const player = {
    go(index) {
      state.playing = false;
      show(index);
    },
    step: (by) => player.go(state.index + by),
    toggle() {
      state.playing = !state.playing;
      if (!state.playing) show(state.index);
      else show(state.index === replay.frames.length - 1 ? 0 : state.index + 1);
    },
    setSpeed(speed) {
      state.speed = speed;
      controls.update(state);
    },
    jumpToMistake: (direction) => graph.jump(direction),
    setSeat: (seat) => load(seat, null),
    toggleFullScreen: () => toggleFullScreen(root),
    async copyLink() {
      writeAddress();
      try {
        await navigator.clipboard.writeText(location.href);
        return true;
      } catch {
        prompt("A link to this move", location.href); // plain HTTP has no clipboard
        return false;
      }
    },
  };

  const stage = h("div");
  const controls = createControls(player);
  const moves = createMoves(player.go);
  const graph = createGraph(player);
  const main = h("div.replay-main", {}, stage, controls.element, graph.element);
  const layout = h("div.replay-layout", { hidden: true }, main, moves.element);
  const message = h("p.replay-message", { role: "status" }, "Loading the game…");
  const root = h("section.replay", { "aria-label": "Replay", tabindex: -1 }, message, layout);
  fill(element, root);

  async function load(seat, index) {
    const turn = ++loads;
    root.ariaBusy = "true";
    try {
      let loaded = await source.load(null);
      if (seat !== null && loaded.has_secrets && seat < loaded.players)
        loaded = await source.load(seat);
      const drawing = await loadDrawing(loaded.game, loaded.frames[0]);
      if (turn !== loads) return;
      replay = loaded;
      table = createTable(stage, drawing, replay);
      controls.load(replay);
      loadCommentary(index ?? state.index);
      message.hidden = true;
      layout.hidden = false;
      show(index ?? state.index);
      resize();
    } catch (error) {
      if (turn !== loads) return;
      state.playing = false;
      message.hidden = false;
      layout.hidden = true;
      fill(
        message,
        `The game could not be loaded. ${error.message} `,
        h("button.quiet", { type: "button", onclick: () => load(seat, index) }, "Try again"),
      );
    }
    root.ariaBusy = "false";
  }

  function loadCommentary(index) {
    moves.load(replay, source.annotations, source.review);
    graph.load(source.review, replay.bots, index);
  }

  /** Adds a review to the game that is open. */
  function showReview(review) {
    source.review = review;
    if (layout.hidden) return; // it is shown once the game has loaded
    loadCommentary(state.index);
    moves.update(state.index);
    resize();
  }

  async function show(index) {
    const turn = ++shows;
    const last = replay.frames.length - 1;
    state.index = Math.max(0, Math.min(index, last));
    state.playing &&= state.index < last;
    controls.update(state);
    moves.update(state.index);
    graph.update(state.index, state.playing);
    clearTimeout(addressTimer);
    if (!state.playing) addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MS);

    const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms / state.speed));
    const drawn = table.show(replay.frames[state.index], { speed: state.speed });
    if (!state.playing) return;
    await Promise.all([wait(MOVE_MS), drawn.then(() => wait(REST_MS))]);
    if (turn === shows && state.playing) show(state.index + 1);
  }

  function resize() {
    fit(root, main, stage, () => table?.reserveRoom());
  }

  function writeAddress() {
    writeNumbers({ move: state.index || null, seat: replay.seat });
  }

  function followAddress() {
    state.playing = false;
    clearTimeout(addressTimer);
    return load(readNumber("seat"), readNumber("move") ?? 0);
  }

  function open({ load: loadReplay, annotations = {}, review = null }) {
    const loaded = new Map();
    async function loadOnce(seat) {
      if (!loaded.has(seat)) loaded.set(seat, await loadReplay(seat));
      return loaded.get(seat);
    }
    source = { load: loadOnce, annotations, review };
    return followAddress();
  }

  addEventListener("hashchange", () => source && followAddress());
  addEventListener("resize", resize);
  root.addEventListener("fullscreenchange", resize);
  document.addEventListener("keydown", (event) => {
    const mine = root.contains(event.target) || (event.target === document.body && inSight(root));
    if (mine && !layout.hidden) handleKey(event, player, state.speed);
  });

  return { open, showReview, focus: () => root.focus({ preventScroll: true }) };
}

function inSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top < innerHeight / 2 && bottom > innerHeight / 3;
}
