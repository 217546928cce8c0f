"""What OpenSpiel's descriptions of its games do not tell, by the games' names."""

COOPERATIVE = "is cooperative: all seats get the same result"
PARTNERS = "is for partners, and the arena rates each seat by itself"

REFUSED = {
    "go_fish": "shows each card that a seat draws to its rivals",
    "repeated_leduc_poker": "shows every seat's cards after each hand, even if it folded",
    "social_deduction": PARTNERS,
    "trade_comm": COOPERATIVE,
}

# With secrets, an action is hidden from the other seats unless its game is one of these.
PUBLIC_ACTIONS = {
    "crazy_eights",
    "dou_dizhu",
    "kuhn_poker",
    "leduc_poker",
    "liars_dice",
    "oh_hell",
    "universal_poker",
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
