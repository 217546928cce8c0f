"""What a crashed bot does to the Elo of the equal bots before and after it."""

import math
from contextlib import nullcontext
from statistics import fmean, stdev

from arena_game import GAMES
from engine.referee import Limits
from tests.engine.referee.cast import as_released, bot, house, play

DEALS = 1000


def main():
    for game in GAMES:
        for seats in 3, 4:
            for label, seating in ("one order", as_released), ("varied", nullcontext):
                rivals = [house(game=game)] * (seats - 1)
                with seating():
                    match = play(
                        bot("exit(1)"),
                        *rivals,
                        game=game,
                        deals=DEALS,
                        limits=Limits(),
                        keep_records=False,
                    )
                print(f"{game}, {seats} seats, {label}: {lead_of_the_last(match.finishes)}")


def lead_of_the_last(ranks):
    """Of the bot before the crashed one in the first deal, over the one after it."""
    scores = [
        fmean(((game[-1] < game[1]) + (game[-1] <= game[1])) / 2 for game in deal) for deal in ranks
    ]
    score, margin = fmean(scores), 1.96 * stdev(scores) / math.sqrt(len(scores))
    return f"{elo(score):+.0f} Elo (95%: {elo(score - margin):+.0f} to {elo(score + margin):+.0f})"


def elo(score):
    return 400 * math.log10(score / (1 - score))


if __name__ == "__main__":
    main()
