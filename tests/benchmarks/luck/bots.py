"""The bots of the luck benchmark. No evaluator was fitted on those that are written here.

A name such as "expert~3" is that bot with 3% of its moves made at random.
"""

import random
from collections import Counter
from functools import cache

from arena_game.catalogue import import_part
from arena_kit import ask


class GiveUpError(Exception):
    """A bot faults on purpose."""


class Bot:
    """One seat's play in one game. It reads only that seat's view and events from a state."""

    def __init__(self, slug, name, seed):
        style, _, percent = name.partition("~")
        self.slug, self.seed = slug, seed
        self.style = (COMMON_STYLES | STYLES[slug])[style]
        self.random_share = float(percent or 0) / 100
        self.rng = random.Random(seed)

    def choose(self, state):
        legal = state.legal_actions()
        if self.rng.random() < self.random_share:
            return self.rng.choice(legal)
        return self.style(self, state, state.uncopied_view(state.seat), legal)


@cache
def house_bot(slug, name):
    return import_part(slug, f"house.{name}").choose


def at_random(bot, state, view, legal):
    return bot.rng.choice(legal)


def greedy(bot, state, view, legal):
    return house_bot(bot.slug, "greedy")(view, legal)


def expert(bot, state, view, legal):
    random.seed(f"{bot.seed} {len(state.actions)}")  # it shares `random` with the other seats
    return ask(house_bot(bot.slug, "expert"), bot.slug, state)


def last_event(state):
    """The last thing that the seat to move did."""
    own = (each for each in reversed(state.events(state.seat)) if each["seat"] == state.seat)
    return next(own, {})


# Cheeky Monkey


def draw_while(wants_more):
    """A style that steals and stacks as greedy does, and has its own rule for when to stop."""

    def style(bot, state, view, legal):
        action = greedy(bot, state, view, legal)
        if action not in ("draw", "stop") or "draw" not in legal:
            return action
        risk = sum(view["bag"][animal] for animal in set(view["front"])) / sum(view["bag"].values())
        return "draw" if wants_more(view, risk, state) else "stop"

    return style


def lead(view):
    sizes = list(map(len, view["stacks"]))
    return sizes.pop(view["seat"]) + len(view["front"]) - max(sizes)


def cheeky_trader(bot, state, view, legal):
    """Swaps a monkey for an animal that it leads in, and dares more when it is behind."""
    own = Counter(view["stacks"][view["seat"]])
    for action in legal:
        if action.startswith("swap"):
            rival = view["stacks"][int(action[-1])]
            if rival[-1] not in ("monkey", *view["front"]) and own[rival[-1]] >= 2:
                return action
    style = draw_while(lambda view, risk, _: risk < 0.33 - 0.01 * lead(view))
    return style(bot, state, view, legal)


def cheeky_hoarder(bot, state, view, legal):
    """Risks less for the animals that it collects, swaps only for rare ones, and always tucks."""
    own, front, bag = view["stacks"][view["seat"]], view["front"], view["bag"]
    if view["stopped"]:
        return "tuck" if "tuck" in legal else f"stack {max(sorted(front), key=own.count)}"
    for action in legal[2:]:
        top = view["stacks"][int(action[-1])][-1]
        if action.startswith("steal") or top in ("elephant", "seal", "giraffe", "zebra"):
            return action
    at_stake = sum(1 + 0.2 * own.count(animal) for animal in front)
    busts = sum(bag[animal] for animal in set(front))
    return "draw" if at_stake * busts < 1.7 * (sum(bag.values()) - busts) else "stop"


def cheeky_sampler(bot, state, view, legal):
    """Greedy, but from five chips in the bag it tries each action in eight games of greedy play."""
    if sum(view["bag"].values()) > 5:
        return greedy(bot, state, view, legal)
    chips, bare = import_part(bot.slug, "rules.chips"), state.copy()
    bare.recall(state.events(state.seat, -1))
    seeds = [bot.rng.randbytes(32) for _ in range(8)]

    def score_after(action, seed):
        game = bare.copy()
        game.draws = chips.SeededDraws(seed)
        game.apply(action)
        while not game.over:
            options = game.legal_actions()
            seen = game.uncopied_view(game.seat)
            game.apply(greedy(bot, game, seen, options) if game.front else "draw")
        return -game.ranks()[state.seat]

    usual = greedy(bot, state, view, legal)
    return max(legal, key=lambda each: (sum(score_after(each, s) for s in seeds), each == usual))


def cheeky_scorer(bot, state, view, legal):
    """Looks one draw ahead, at the lead that it would have if the game ended there."""
    bag, front, seat = view["bag"], view["front"], view["seat"]
    if view["stopped"]:
        return f"stack {max(sorted(front), key=bag.get)}"
    if steals := [action for action in legal if action.startswith("steal")]:
        return steals[0]

    def lead_with(chips, stacks=view["stacks"]):
        ended = state.copy()
        ended.stacks = [stack + chips * (number == seat) for number, stack in enumerate(stacks)]
        points = ended.scores()
        return points.pop(seat) - max(points)

    kept = lead_with(front)
    for swap in (action for action in legal if action.startswith("swap")):
        after = state.copy()
        after.apply(swap)
        if lead_with(after.front, after.stacks) > kept:
            return swap
    leads = (bag[each] * lead_with([] if each in front else [*front, each]) for each in bag)
    return "draw" if sum(leads) > kept * sum(bag.values()) else "stop"


def cheeky_unlucky(view, risk, state):
    """Stops while it has been unlucky, and otherwise draws on until it is."""
    own = [each for each in state.events(state.seat) if each["seat"] == state.seat]
    return risk < (0.2 if sum("bust" in each for each in own) > view["turns"] / 5 else 0.6)


def cheeky_quitter(bot, state, view, legal):
    """Faults as soon as it has bust while far behind, or drawn a chip that puts it far ahead."""
    event = last_event(state)
    if ("bust" in event and lead(view) < -6) or ("chip" in event and lead(view) > 12):
        raise GiveUpError
    return greedy(bot, state, view, legal)


# Hungry Monkey


def hungry_collector(bot, state, view, legal):
    """Sheds as many animals at once as it can."""
    plays = [action for action in legal if action.startswith("play") and "M" not in action]
    plays = [action for action in plays if action.split()[1] != "1"]
    return (
        max(plays, key=lambda play: play.count(" ")) if plays else greedy(bot, state, view, legal)
    )


def hungry_stocker(bot, state, view, legal):
    """Stocks its row with tigers and monkeys, flips to save those, and attacks a short hand."""
    hand, row = view["hand"], view["rows"][view["seat"]]
    if view["effect"] == "sparrow" and hand[-1] in ("10", "11", "M") and "?" in row:
        return f"swap {hand[-1]} {row.index('?')}"
    if not hand and not view["effect"] and view["top"] in ("9", "10"):
        known = [slot for slot, card in enumerate(row) if card not in (None, "?")]
        return f"reveal {known[0]}" if known else legal[0]
    if not hand and not view["effect"] and "?" in row:
        return f"reveal {row.index('?')}"
    if view["hand_sizes"][(view["seat"] + 1) % len(view["rows"])] == 0:
        for card in ("10", "9"):
            if f"play {card}" in legal:
                return "play" + f" {card}" * hand.count(card)
    action = greedy(bot, state, view, legal)
    saves = action.endswith(("11", "M")) and "flip" in legal and len(view["pile"]) < 3
    return "flip" if saves else action


def hungry_bully(bot, state, view, legal):
    """Plays high on a big pile, makes gangs, spends mongooses first, and looks after its row."""
    hand, row, pile = view["hand"], view["rows"][view["seat"]], view["pile"]
    cards = import_part(bot.slug, "rules.cards")
    if view["effect"] == "snake":
        return f"peek {view['seat']} {row.index('?')}" if "?" in row else "skip"
    if view["effect"]:
        poor = [slot for slot, card in enumerate(row) if card not in (None, "10", "11", "M")]
        return f"swap {hand[-1]} {poor[0]}" if poor and hand[-1] in ("10", "11", "M") else "skip"
    if not hand:
        safe = [card for card in row if card not in (None, "?") and cards.fits(card, view["top"])]
        if safe and (len(pile) > 2 or "?" not in row):
            return f"reveal {row.index(min(safe, key=cards.SORT_ORDER.get))}"
        return f"reveal {row.index('?')}" if "?" in row else legal[0]
    plays = {card: hand.count(card) for card in hand if f"play {card}" in legal}
    animals = [card for card in plays if card not in ("1", "11", "M")]
    gangs = [card for card in plays if cards.run_length(pile, card) + plays[card] >= 4]
    if "7" in animals and {"8", "9", "10"} & set(hand):
        gangs.append("7")
    if not (gangs or animals):
        return greedy(bot, state, view, legal)
    card = gangs[0] if gangs else animals[-1 if len(pile) >= 5 else 0]
    return "play" + f" {card}" * plays[card]


def hungry_hasty(bot, state, view, legal):
    """The expert, but it plays as greedy does while more than 8 cards are left to draw."""
    is_early = view["draw_pile"] > 8 and not view["effect"]
    return (greedy if is_early else expert)(bot, state, view, legal)


def hungry_unlucky(bot, state, view, legal):
    """Flips until a flip has failed, and peeks at its row to turn up the cards that do not fit."""
    own = [each for each in state.events(state.seat) if each["seat"] == state.seat]
    if "flip" in legal and not any("took" in each for each in own):
        return "flip"
    row = view["rows"][view["seat"]]
    if view["effect"] == "snake" and "?" in row:
        return f"peek {view['seat']} {row.index('?')}"
    low = [f"reveal {slot}" for slot, card in enumerate(row) if card in ("1", "2", "3", "4")]
    return low[0] if low and low[0] in legal else greedy(bot, state, view, legal)


def hungry_quitter(bot, state, view, legal):
    """Faults as soon as it sees a poor hand, or has turned up a card that did not fit."""
    event = last_event(state)
    is_poor = len(view["hand"]) == 3 and view["draw_pile"] and view["hand"][-1] in ("1", "2", "3")
    if is_poor or (event.get("action", "").startswith("reveal") and len(event.get("took", ())) > 5):
        raise GiveUpError
    return greedy(bot, state, view, legal)


COMMON_STYLES = {"random": at_random, "greedy": greedy, "expert": expert}
STYLES = {
    "cheeky-monkey": {
        "counter": draw_while(lambda view, risk, _: len(view["front"]) < 3),
        "trader": cheeky_trader,
        "hoarder": cheeky_hoarder,
        "sampler": cheeky_sampler,
        "scorer": cheeky_scorer,
        "unlucky": draw_while(cheeky_unlucky),
        "quitter": cheeky_quitter,
    },
    "hungry-monkey": {
        "collector": hungry_collector,
        "stocker": hungry_stocker,
        "hasty": hungry_hasty,
        "bully": hungry_bully,
        "unlucky": hungry_unlucky,
        "quitter": hungry_quitter,
    },
}
