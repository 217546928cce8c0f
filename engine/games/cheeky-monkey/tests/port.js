// A second implementation of the rules, which checks itself against the test vectors in a file.
// Each further argument is a mistake to make. It prints the first wrong line for each, or null.

const { deepStrictEqual: same } = require("node:assert");
const { readFileSync } = require("node:fs");

const BOX = { elephant: 3, seal: 4, giraffe: 5, zebra: 6, kangaroo: 7, warthog: 8, dingo: 9, monkey: 10 };
const count = (chips, animal) => chips.filter((chip) => chip === animal).length;

class Game {
  constructor(players, mistake) {
    Object.assign(this, { players, mistake, turns: 0, front: [], raid: null, last: "" });
    this.stacks = Array.from({ length: players }, () => []);
  }

  get seat() { return this.turns % this.players; }
  get stopped() { return this.front.length > 0 && /^(stop|stack)/.test(this.last); }

  get bag() {
    const out = [...this.front, ...this.stacks.flat()];
    return Object.fromEntries(Object.entries(BOX).map(([one, all]) => [one, all - count(out, one)]));
  }

  get isBagEmpty() { return this.front.length + this.stacks.flat().length === 52; }

  get over() {
    const limit = this.mistake === "no last turn" ? Infinity : 500;
    return !this.front.length && (this.isBagEmpty || this.turns >= limit);
  }

  view() {
    const { seat, turns, bag, stacks, front, stopped } = this;
    return { seat, turns, bag, stacks, front, stopped };
  }

  legal() {
    if (this.stopped) {
      const animals = [...new Set(this.front)];
      const hasStack = this.stacks[this.seat].length > 0 || this.mistake === "tuck under nothing";
      const mayTuck = animals.length === 1 && this.last === "stop" && hasStack;
      return [...animals.map((animal) => `stack ${animal}`), ...(mayTuck ? ["tuck"] : [])];
    }
    const legal = [...(this.isBagEmpty ? [] : ["draw"]), ...(this.front.length ? ["stop"] : [])];
    const maySwap = this.last === "draw" || this.mistake === "swap after a steal";
    this.stacks.forEach((stack, rival) => {
      if (rival === this.seat || !stack.length) return;
      if (stack.at(-1) === this.raid) legal.push(`steal ${rival}`);
      if (this.raid === "monkey" && maySwap) legal.push(`swap ${rival}`);
    });
    return legal;
  }

  apply(action, chance) {
    const event = { seat: this.seat, action };
    const [verb, word] = action.split(" ");
    const own = this.stacks[this.seat];
    if (verb === "draw") {
      event.chip = this.raid = chance[0];
      if (this.front.includes(event.chip)) [event.bust, this.front] = [true, []];
      else this.front.push(event.chip);
    } else if (verb === "steal" || verb === "swap") {
      event.chip = this.stacks[word].pop();
      if (verb === "swap") this.stacks[word].push(this.front.pop());
      if (verb === "swap" && this.mistake !== "steal after a swap") this.raid = null;
      this.front.push(event.chip);
    } else if (verb === "stack") {
      const isLast = this.mistake === "stack the last of two";
      own.push(...this.front.splice(this.front[isLast ? "lastIndexOf" : "indexOf"](word), 1));
    } else if (verb === "tuck") {
      own.unshift(...this.front.splice(0));
    }
    this.last = action;
    if (!this.front.length) [this.turns, this.raid] = [this.turns + 1, null];
    return event;
  }

  scores() {
    const bonus = (own, animal) => this.stacks.every((other) => {
      const lead = count(own, animal) - count(other, animal);
      return other === own || lead > 0 || (lead === 0 && this.mistake === "a tie gets the bonus");
    });
    return this.stacks.map((own) =>
      Object.keys(BOX).reduce((sum, animal) => sum + bonus(own, animal) * BOX[animal], own.length));
  }

  ranks() {
    const scores = this.scores();
    const ahead = this.mistake === "no gap after a tie" ? [...new Set(scores)] : scores;
    return scores.map((own) => 1 + ahead.filter((other) => other > own).length);
  }
}

function firstWrongLine(lines, mistake) {
  let game;
  for (const [index, line] of lines.entries()) {
    try {
      if (line.type === "start") {
        game = new Game(line.players, mistake);
      } else if (line.type === "move") {
        same([game.over, game.seat, game.view()], [false, line.seat, line.view]);
        same(game.legal(), line.legal);
        same(Array(game.players).fill(game.apply(line.action, line.chance)), line.events);
      } else {
        same([game.over, game.ranks(), game.scores()], [true, line.ranks, line.scores]);
      }
    } catch {
      return index + 1;
    }
  }
  return null;
}

const [file, ...mistakes] = process.argv.slice(2);
const lines = readFileSync(file, "utf8").trimEnd().split("\n").map((line) => JSON.parse(line));
console.log(JSON.stringify(Object.fromEntries(mistakes.map((one) => [one, firstWrongLine(lines, one)]))));
