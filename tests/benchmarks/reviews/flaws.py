"""house:expert with one flaw at a time. Each is listed under the kind that a review should name.

A flaw is given the view, the legal actions and the expert's choice, and may give another action.
"""

from arena_game import GAMES
from engine.records import GameRecord
from engine.review import review_game, summarise
from tests.benchmarks.luck.bots import Bot
from tests.benchmarks.reviews.following import paired_deals


def chance_of_bust(view):
    return sum(view["bag"][animal] for animal in set(view["front"])) / sum(view["bag"].values())


def timid(view, legal, action):
    """Stops once it has two chips."""
    return "stop" if action == "draw" and len(view["front"]) >= 2 else None


def reckless(view, legal, action):
    """Draws on while a bust is less likely than not."""
    return "draw" if action == "stop" and "draw" in legal and chance_of_bust(view) <= 0.5 else None


def untidy(view, legal, action):
    """Leaves on top the animal that is most likely to be drawn."""
    return f"stack {min(view['front'], key=view['bag'].get)}" if "stack" in action else None


def never_swaps(view, legal, action):
    if action.startswith("swap"):
        return "draw" if "draw" in legal and chance_of_bust(view) < 0.35 else "stop"
    return None


def polite(view, legal, action):
    """Steals none of the four rarest animals."""
    if "steal" in action and view["front"][-1] in ("elephant", "seal", "giraffe", "zebra"):
        return "draw" if "draw" in legal and chance_of_bust(view) < 0.35 else "stop"
    return None


def spends_monkeys(view, legal, action):
    """Adds a monkey to any animals that it plays."""
    return f"{action} M" if f"{action} M" in legal else None


def flips(view, legal, action):
    """Flips whenever it can."""
    return "flip" if "flip" in legal else None


def highest_first(view, legal, action):
    """Plays its highest animal."""
    fitting = [card for card in view["hand"] if card != "M" and f"play {card}" in legal]
    if fitting and action.startswith("play") and "M" not in action:
        return "play" + f" {fitting[-1]}" * fitting.count(fitting[-1])
    return None


def one_at_a_time(view, legal, action):
    """Plays a single copy of an animal."""
    return " ".join(action.split()[:2]) if action.startswith("play") and "M" not in action else None


def buries_low_cards(view, legal, action):
    """Swaps its lowest card into its row."""
    return legal[0] if view["effect"] == "sparrow" else None


FLAWS = {
    "cheeky-monkey": {
        "stops too early": timid,
        "draws too long": reckless,
        "stacks in the wrong order": untidy,
        "misses a good swap": never_swaps,
        "misses a steal": polite,
    },
    "hungry-monkey": {
        "wastes monkeys": spends_monkeys,
        "flips when it should play": flips,
        "plays too high a card": highest_first,
        "plays too few cards": one_at_a_time,
        "makes a poor swap": buries_low_cards,
    },
}


def summary_with(slug, flaw, deals, seed):
    """The review of house:expert with this flaw, or with None, against the real one."""
    games = []
    for dealt in paired_deals(slug, 2, deals, seed):
        state, flawed = dealt.state, dealt.contenders.index(0)
        bots = [Bot(slug, "expert", each) for each in dealt.bot_seeds]
        while not state.over:
            legal = state.legal_actions()
            action = bots[state.seat].choose(state) if len(legal) > 1 else legal[0]
            if flaw and state.seat == flawed and len(legal) > 1:
                action = flaw(state.view(flawed), legal, action) or action
            state.apply(action)
        games.append((dealt.deal, review_game(GameRecord.of(GAMES[slug], state), [flawed]), flawed))
    return summarise(games)
