// The buttons, slider and menus under a replay, and the keys that do the same.

import { fill, h, range, shape } from "./dom.js";

const SPEEDS = [0.5, 1, 2, 4, 8];
const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L8.5 12z",
  back: "M15.5 4.5l2 2L12 12l5.5 5.5-2 2L8 12z",
  play: "M7 4l13 8-13 8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M8.5 4.5l-2 2L12 12l-5.5 5.5 2 2L16 12z",
  last: "M19 5h-2.5v14H19zM5 5v14l10.5-7z",
  link: "M11 7H7a5 5 0 000 10h4v-2H7a3 3 0 010-6h4zm2 0h4a5 5 0 010 10h-4v-2h4a3 3 0 000-6h-4zm-5 4h8v2H8z",
  copied: "M4 12.5l2-2 4 4 8-8 2 2-10 10z",
  screen: "M4 4h6v2H6v4H4zm10 0h6v6h-2V6h-4zM4 14h2v4h4v2H4zm14 0h2v6h-6v-2h4z",
};

const icon = (name) => shape("svg", { viewBox: "0 0 24 24" }, shape("path", { d: ICONS[name] }));

function dress(button, name, label) {
  button.title = button.ariaLabel = label;
  return fill(button, icon(name));
}

const button = (name, label, onclick) =>
  dress(h("button.quiet", { type: "button", onclick }), name, label);

/** `player` is the viewer's set of commands. */
export function createControls(player) {
  const play = h("button", { type: "button", onclick: player.toggle });
  const link = button("link", "Copy a link to this move", async () => {
    if (await player.copyLink()) dress(link, "copied", "The link is copied");
  });
  const slider = h("input", {
    type: "range",
    "aria-label": "Move",
    oninput: () => player.go(slider.valueAsNumber),
  });
  const position = h("span.replay-position");
  const speed = h(
    "select",
    { "aria-label": "Speed", onchange: () => player.setSpeed(Number(speed.value)) },
    SPEEDS.map((value) => h("option", { value }, `${value}×`)),
  );
  const perspective = h("select", {
    "aria-label": "Perspective",
    onchange: () => player.setSeat(perspective.value ? Number(perspective.value) : null),
  });
  const element = h(
    "div.replay-controls",
    {},
    h("div.replay-track", {}, slider, position),
    h(
      "div.replay-buttons",
      {},
      button("first", "First move (Home)", () => player.go(0)),
      button("back", "Back (←)", () => player.step(-1)),
      play,
      button("forward", "Forward (→)", () => player.step(1)),
      button("last", "Last move (End)", () => player.go(Infinity)),
      speed,
    ),
    h(
      "div.replay-buttons",
      {},
      perspective,
      link,
      document.fullscreenEnabled && button("screen", "Full screen (F)", player.toggleFullScreen),
    ),
  );

  function load(replay) {
    slider.max = replay.frames.length - 1;
    fill(
      perspective,
      h("option", { value: "" }, "Everything"),
      range(replay.players).map((seat) => h("option", { value: seat }, `What seat ${seat} knew`)),
    );
    perspective.value = replay.seat ?? "";
    perspective.hidden = !replay.has_secrets;
  }

  function update(state) {
    slider.value = state.index;
    speed.value = state.speed;
    position.textContent = `${state.index} / ${slider.max}`;
    const [name, label] = state.playing ? ["pause", "Pause (Space)"] : ["play", "Play (Space)"];
    // Replacing the icon under a pressed mouse button would lose the click.
    if (play.title !== label) dress(play, name, label);
    if (link.title === "The link is copied") dress(link, "link", "Copy a link to this move");
  }

  return { element, load, update };
}

export function handleKey(event, player, speed) {
  const changeSpeed = (by) => player.setSpeed(SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed);
  const command = {
    " ": player.toggle,
    ArrowLeft: () => player.step(event.shiftKey ? -10 : -1),
    ArrowRight: () => player.step(event.shiftKey ? 10 : 1),
    Home: () => player.go(0),
    End: () => player.go(Infinity),
    "-": () => changeSpeed(-1),
    "+": () => changeSpeed(1),
    f: player.toggleFullScreen,
    n: () => player.jumpToMistake(1),
    p: () => player.jumpToMistake(-1),
  }[event.key];
  const ownKey = event.target.matches(event.key === " " ? "select, button" : "select");
  if (!command || ownKey || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  command();
}
