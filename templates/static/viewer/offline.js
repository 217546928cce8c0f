// Runs the page that `arena view` writes: a viewer, and the games to choose from.

import { fill, h } from "./dom.js";
import { readNumber, writeNumbers } from "./fragment.js";
import { unpack } from "./unpack.js";
import { createViewer } from "./viewer.js";

const games = JSON.parse(document.getElementById("records").textContent);
const fromOneMatch =
  games.every(({ deal, leg }) => deal !== null && leg !== null) &&
  new Set(games.map(({ deal, leg }) => `${deal} ${leg}`)).size === games.length;
const bots = [...new Set(games.flatMap((game) => game.bots ?? []))];
const lettered = bots.length <= 26 && games.every((game) => game.bots);
const letter = (bot) => String.fromCharCode(65 + bots.indexOf(bot));

const nameOf = (game, at) =>
  fromOneMatch ? `deal ${game.deal + 1}, leg ${game.leg + 1}` : `game ${at + 1}`;

const links = games.map((game, at) => {
  const seats = [...game.ranks.keys()].filter((seat) => game.ranks[seat] === 1);
  const [first] = seats;
  const winner = game.bots ? `${game.bots[first]} won in seat ${first}` : `seat ${first} won`;
  const label = `${nameOf(game, at)}: ${seats.length > 1 ? "a tie" : winner}${game.faulted ? ", with a fault" : ""}`;
  const mark = lettered ? letter(game.bots[first]) : first;
  return h(
    "a.game-link",
    {
      href: `#game=${at + 1}`,
      title: label,
      "aria-label": label,
      "data-winner": seats.length === 1 && mark,
    },
    seats.length > 1 ? "=" : mark,
    game.faulted && h("sup", {}, "!"),
  );
});

function groups() {
  if (!fromOneMatch) return links.map((link, at) => [`Game ${at + 1}`, [link]]);
  const order = [...games.keys()].sort(
    (a, b) => games[a].deal - games[b].deal || games[a].leg - games[b].leg,
  );
  const deals = [...Map.groupBy(order, (at) => games[at].deal)];
  return deals.map(([deal, legs]) => [`Deal ${deal + 1}`, legs.map((at) => links[at])]);
}

if (games.length > 1) {
  const square = fromOneMatch ? "Each square is a leg, and shows" : "Each square shows";
  fill(
    document.getElementById("games"),
    h("h2", {}, `${games.length} games`),
    h(
      "p.muted",
      {},
      `${square} the ${lettered ? "bot" : "seat"} that won. = is a tie, and ! a fault.`,
    ),
    lettered &&
      h(
        "ul.game-key",
        {},
        bots.map((bot) =>
          h(
            "li",
            {},
            h("b.game-link", { "data-winner": letter(bot) }, letter(bot)),
            h("bdi", {}, bot),
          ),
        ),
      ),
    h(
      "ul.game-grid",
      {},
      groups().map(([label, legs]) => h("li", {}, h("span", {}, label), legs)),
    ),
  );
}

let current;

function openChosenGame() {
  const at = games[readNumber("game") - 1] ? readNumber("game") - 1 : 0;
  if (at === current) return;
  const game = games[at];
  links[current]?.removeAttribute("aria-current");
  links[at].setAttribute("aria-current", "true");
  current = at;
  document.querySelector("h1").textContent = `${game.title}, ${nameOf(game, at)}`;
  const { packed, annotations, review } = game;
  viewer.open({ load: (seat) => unpack(packed, seat), annotations, review });
  viewer.focus();
  scrollTo(0, 0);
}

const element = document.getElementById("viewer");
// Some systems drop the fragment of a file's address as they open it, so the page has the move.
if (!location.hash) writeNumbers({ move: Number(element.dataset.move) || null });
const viewer = createViewer(element);
addEventListener("hashchange", openChosenGame);
openChosenGame();
