// A whole bot, for any game. Make it clever by changing `choose`.

const readline = require("node:readline");

let seed = 1;

// A number from 0 up to 1. Unlike Math.random, it takes a seed, so a match can be repeated.
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}

// Return one of the legal actions. To write to your log: console.error(view)
function choose(view, legal) {
  return legal[Math.floor(random() * legal.length)];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    seed = message.bot_seed;
  } else if (message.type === "turn") {
    const action = choose(message.view, message.legal);
    console.log(JSON.stringify({ action })); // standard output is for replies only
  }
});
