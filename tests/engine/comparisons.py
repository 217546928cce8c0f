"""Simulated comparisons between bots whose true difference is known."""

from engine.sprt import SCORES, SequentialTest, Verdict

TIES = 0.02
LUCKY_DEALS = 0.2  # the same seat wins both games, whoever sits there


def outcome_chances(lead):
    """The chances of the five scores of a deal, with the mean that this Elo lead gives."""
    mean = 1 / (1 + 10 ** (-lead / 400))
    win = (mean - LUCKY_DEALS / 2) / (1 - LUCKY_DEALS) - TIES / 2
    loss = 1 - TIES - win
    by_skill = [loss**2, 2 * loss * TIES, 2 * loss * win + TIES**2, 2 * win * TIES, win**2]
    chances = [chance * (1 - LUCKY_DEALS) for chance in by_skill]
    chances[2] += LUCKY_DEALS
    return chances


def compare(lead, batch, chance, **settings):
    test, weights = SequentialTest(**settings), outcome_chances(lead)
    while test.verdict is Verdict.GO_ON:
        test.add(chance.choices(SCORES, weights, k=batch))
    return test
