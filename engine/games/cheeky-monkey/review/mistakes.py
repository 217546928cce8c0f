"""The kinds of mistake in Cheeky Monkey."""

# By the verbs of the chosen action and of the best one. None stands for any other verb.
KINDS = {
    ("stop", "draw"): "stops too early",
    ("draw", "stop"): "draws too long",
    ("swap", "swap"): "swaps with the wrong rival",
    ("swap", None): "wastes a monkey on a bad swap",
    (None, "swap"): "misses a good swap",
    ("steal", None): "steals a chip that is better left",
    (None, "steal"): "misses a steal",
    ("stack", "stack"): "stacks in the wrong order",
    ("stack", "tuck"): "misses a good tuck",
    ("tuck", "stack"): "tucks when stacking is safer",
}


def mistake(action: str, best: str) -> str:
    verb, better = action.split()[0], best.split()[0]
    return KINDS.get((verb, better)) or KINDS.get((None, better)) or KINDS[verb, None]
