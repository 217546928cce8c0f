// A person's seat at a table. The server sends frames, and checks every action.

import { h, inPoints } from "./viewer/dom.js";
import { loadDrawing } from "./viewer/drawings.js";
import { createTable } from "./viewer/table.js";

const BOT_MOVE_MS = 900; // long enough to read what it did
const QUICK_BOT_MOVE_MS = 40;
const QUICK_SPEED = 5;
const OWN_SPEED = 1.6;
const FIRST_POLL_MS = 40;
const LAST_POLL_MS = 1500;
const PATIENCE_MS = 5000;
const RECENT_MOVES = 60;

const byId = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const { since: firstIndex, ...options } = JSON.parse(byId("options").textContent);

let table; // made for the first frame, which says how the game is drawn
const waiting = []; // frames that have come, and are yet to be shown
let since = firstIndex;

class Refusal extends Error {}

function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function tellProblem(text) {
  say(byId("problem"), text);
  byId("problem").hidden = !text;
}

/** Asks for the frames that this page lacks, first making an action if one is given. */
async function exchange(action) {
  const fields = new URLSearchParams({ since });
  const address = byId("table").dataset.moves;
  let request = [`${address}?${fields}`];
  if (action) {
    fields.set("action", action);
    const headers = { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value };
    request = [address, { method: "POST", headers, body: fields }];
  }
  const response = await fetch(...request);
  if (response.status >= 500) throw new Error(response.statusText);
  if (response.status === 404) throw new Refusal("This game has been abandoned.");
  if (!response.ok) {
    const { detail } = await response.json().catch(() => ({}));
    throw new Refusal(detail ?? "That was refused. Reload the page to go on.");
  }
  const { frames, problem } = await response.json();
  waiting.push(...frames);
  since += frames.length;
  tellProblem(problem);
}

/** Keeps trying while the server is away. An action that arrives twice is made once. */
async function persist(action) {
  for (;;) {
    try {
      await exchange(action);
      return true;
    } catch (error) {
      const refused = error instanceof Refusal;
      tellProblem(refused ? error.message : "The arena does not answer. Trying again…");
      if (refused) return false;
      await sleep(LAST_POLL_MS);
    }
  }
}

async function awaitFrames() {
  const began = performance.now();
  for (let ms = FIRST_POLL_MS; await persist(); ms = Math.min(ms * 1.3, LAST_POLL_MS)) {
    if (waiting.length) return true;
    if (performance.now() - began > PATIENCE_MS)
      say(byId("status"), "Still waiting for the bots. The game is saved.");
    await sleep(ms);
  }
  return false;
}

/** The person's action, or null when they come back to this tab, perhaps from another. */
function awaitChoice(frame) {
  const listening = new AbortController();
  return new Promise((resolve) => {
    table.choose(frame, resolve);
    const cameBack = () => document.hidden || resolve(null);
    document.addEventListener("visibilitychange", cameBack, { signal: listening.signal });
  }).finally(() => listening.abort());
}

function list(frame) {
  const recent = byId("recent");
  const notice = frame.notice ? h("span.fault-notice", {}, `${frame.notice} `) : null;
  recent.prepend(h("li", { "data-own": frame.mover === options.seat }, notice, frame.text));
  recent.children[RECENT_MOVES]?.remove();
}

async function show(frame) {
  const [own, quick] = [frame.mover === options.seat, byId("quick").checked];
  table ??= createTable(byId("table"), await loadDrawing(options.game, frame), {
    ...options,
    live: true,
  });
  list(frame);
  if (frame.to_move !== null && !frame.choices.length)
    say(byId("status"), frame.to_move === options.seat ? "Your move" : "The bots are moving");
  const drawn = table.show(frame, { speed: quick ? QUICK_SPEED : own ? OWN_SPEED : 1 });
  // Nobody waits for an animation in order to move. Under reduced motion there is none to pace by.
  if (frame.choices.length && !waiting.length) return;
  await Promise.all([drawn, sleep(quick ? QUICK_BOT_MOVE_MS : BOT_MOVE_MS / (own ? 2 : 1))]);
}

/** The person's pieces and buttons are at the foot of the table, which may not fit the window. */
function bringOwnSideIntoSight() {
  if (byId("table").getBoundingClientRect().bottom > innerHeight)
    byId("table").scrollIntoView({ block: "end" });
}

async function play() {
  let frame;
  while (!frame?.result) {
    if (waiting.length) {
      await show((frame = waiting.shift()));
    } else if (frame?.choices.length) {
      say(byId("status"), "Your move");
      const choice = awaitChoice(frame);
      bringOwnSideIntoSight();
      await persist(await choice);
    } else if (!(await awaitFrames())) {
      return;
    }
  }
  const { ranks, scores, by_points: byPoints } = frame.result;
  const winners = ranks.filter((rank) => rank === 1).length;
  const won = winners === 1 ? "You win" : "You share first place";
  const byRanks = ranks[options.seat] === 1 ? won : "The game is over";
  say(byId("status"), byPoints ? `You score ${inPoints(scores[options.seat])}` : byRanks);
  byId("ending").hidden = false;
  for (const element of document.querySelectorAll("[data-until-end]")) element.hidden = true;
}

play();
