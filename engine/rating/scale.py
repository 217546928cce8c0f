"""The Elo scale, and the thresholds that the step, the fit and matchmaking share."""

import math

ANCHOR_ELO = 1500.0
ELO_PER_LOGIT = 400 / math.log(10)
Z_95 = 1.959964  # standard errors in half a 95% interval

UNKNOWN_ERROR = 350.0  # of a version that no game links to the field
UNKNOWN_MARGIN = Z_95 * UNKNOWN_ERROR
NEXT_VERSION_SPREAD = 70.0  # Elo, of a version about its predecessor
WIDEST_SHOWN_MARGIN = 300.0  # beyond it, only the range of places is shown
RANKED_MARGIN = 35.0  # half of an interval that is narrow enough for a rank in a sparse field
RANKED_ERROR = RANKED_MARGIN / Z_95
# A bot that wins or loses nearly every game never gets a narrow interval, nor does one on a ladder
# with much misfit. It is ranked after this many games. Only those against rivals that are known to
# LINKED_MARGIN count, or two bots that met only each other could both get a rank.
RANKED_GAMES = 2_000
LINKED_MARGIN = 70.0
# A version may be restored because it was the luckiest of, say, 20 copies. After this many fresh
# games, that luck adds only about 5 Elo to its rating.
CONFIRMING_GAMES = 4_000

SURE_LEAD = 3.5  # standard errors, which luck hardly ever reaches however often it is looked at
LOOSE_ERROR = 10.0  # every version plays until it is known this well
SETTLED_ERROR = 3.0  # and none asks for games beyond this, however close its neighbours


def expected_score(elo: float, rival_elo: float, stretch: float | None = None) -> float:
    """The mean score against this rival, a tie counting half. stretch.py explains the stretch."""
    return (1 + math.tanh((elo - rival_elo) / (stretch or 1) / ELO_PER_LOGIT / 2)) / 2


def pair_weight(table_size: int) -> float:
    """What a result between two seats is worth, in two-seat games.

    One lucky game beats all rivals at once. This weight gives the sum of a seat's results the
    variance of as many independent games, when the bots are equal.
    """
    return 3 / (table_size + 1)
