"""What OpenSpiel's descriptions of its games do not tell, by the games' names."""

from typing import Any

COOPERATIVE = "is cooperative: all seats get the same result"
FEW_DEALS = "has too little chance to make its deals differ"
PARTNERS = "is for partners, and the arena rates each seat by itself"

REFUSED = {
    "bridge": PARTNERS,  # a trial finds that too, but takes seconds
    "capture_the_flag": FEW_DEALS,
    "coordinated_mp": FEW_DEALS,
    "go_fish": "shows each card that a seat draws to its rivals",
    "repeated_leduc_poker": "shows every seat's cards after each hand, even if it folded",
    "social_deduction": PARTNERS,
    "trade_comm": COOPERATIVE,
    "yacht": "has thousands of outcomes for each throw, which makes it too slow to check",
}

# Games with secrets whose actions are all made in the open.
PUBLIC_ACTIONS = {
    "crazy_eights",
    "dou_dizhu",
    "kuhn_poker",
    "leduc_poker",
    "liars_dice",
    "oh_hell",
    "universal_poker",
}

# Games in which an action has the same name in every position. OpenSpiel is asked for it only once,
# since asking for each legal action's name takes longer than the rest of a move.
FIXED_NAMES = {
    "breakthrough",
    "connect_four",
    "dots_and_boxes",
    "go",
    "gomoku",
    "havannah",
    "mnk",
    "othello",
    "pentago",
    "tic_tac_toe",
    "y",
}

# Marks to take off the end of an action's name. That a move gives check shows a hidden king.
TELLING_MARKS = {"dark_chess": "+#"}

# Their tensors tell a seat more than its information state does.
TELLING_TENSORS = {"kriegspiel"}

# Whether points decide, where the bounds on the returns suggest the opposite.
BY_POINTS = {"maedn": False, "skat": True}

# A seat gets an event for every move, so it can count its rival's tries. These settings are the
# forms of those games in which it may.
NEEDED_PARAMETERS = {"obstype": "reveal-numturns"}

HEARTS_NO_PASS = 0  # the first outcome of chance, which says where cards are passed
HEARTS_FIRST_TRICK = 1 + 52 + 12  # the steps of that outcome, the deal and the passing


def is_public(name: str, spiel: Any) -> bool:
    """Whether every seat sees the next action of this state, in a game with secrets."""
    if name == "hearts":
        steps = spiel.history()
        return steps[0] == HEARTS_NO_PASS or len(steps) >= HEARTS_FIRST_TRICK
    return name in PUBLIC_ACTIONS
