"""Checks of many games together: that deals differ, and that the seats compete."""

from collections.abc import Iterator
from itertools import combinations, islice

from engine.conformance.trial import FlawError, Trial, as_text

DEALS = 24
MOVES_COMPARED = 60
FEWEST_GAMES = 3  # distinct ones, in all those deals
ENOUGH_RESULTS = 20  # to say that something always happens
MOST_RESULTS = 200


def check_deals(trials: Iterator[Trial]) -> str | None:
    """Bots that always choose alike play different games in different deals. May warn."""
    games, dealt = set(), 0
    for trial in islice(trials, DEALS):
        dealt += 1
        positions = islice(trial.every_position(chooser_seed=0), MOVES_COMPARED)
        seen = [
            as_text(state.scores() if state.over else state.view(state.seat)) for state in positions
        ]
        games.add(as_text([seen, trial.moves]))
        if 2 * len(games) > DEALS:
            return None
    told = (
        f"bots that always choose alike play only {len(games)} different "
        f"game{'s' * (len(games) > 1)} in {dealt} deals. Ratings would count each one many times."
    )
    if len(games) < min(FEWEST_GAMES, dealt):
        raise FlawError(f"The game has no variety: {told} Let the seed decide the start.")
    return f"The game has little variety: {told}" if 2 * len(games) <= dealt else None


def check_results(trials: Iterator[Trial]) -> str | None:
    """Random games end before the cap, in different ways, and with no partners. May warn."""
    results: list[tuple[list[int], object]] = []
    capped = 0
    for trial in islice(trials, MOST_RESULTS):
        state, game = trial.finished(), trial.game
        capped += state.capped
        results.append((state.ranks(), state.scores() if game.points else None))
        if not (doubt := _doubt(results, capped)):
            return None
    if len(results) < ENOUGH_RESULTS and capped < len(results):
        return f"There was time for only {len(results)} random games. {doubt}"
    told = f"{doubt} This was so in all of {len(results)} random games."
    if game.openspiel and capped < len(results):
        return told  # its rules are sound, and it takes better play to show that
    raise FlawError(told)


def _doubt(results: list[tuple[list[int], object]], capped: int) -> str | None:
    """What has been wrong with every game so far."""
    by_seat = list(zip(*(ranks for ranks, _ in results), strict=True))
    is_constant = all(result == results[0] for result in results)
    if is_constant and capped == len(results):
        return "The game does not end: only its `move_cap` stops it, with the same result."
    if is_constant:
        return (
            f"The game has no variety: its result is always the same, with ranks {results[0][0]}."
        )
    if len(set(by_seat)) == 1:
        return "The seats always tie. A game in which they cooperate cannot be rated."
    for (seat, ranks), (other, others) in combinations(enumerate(by_seat), 2):
        won_together = any(each[seat] < max(each) for each, _ in results)
        if ranks == others and won_together:
            return f"Seats {seat} and {other} share their result. Partners cannot be rated."
    return None
