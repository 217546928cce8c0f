"""What `arena compare` found, in words and as JSON."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, astuple

from engine.comparing import NEW, OLD, Comparison, Side
from engine.sprt import SequentialTest, Verdict
from tournaments.cli import local

LOPSIDED = 0.36  # the evenness of a score of 90%


def lead(test: SequentialTest) -> str:
    return local.lead_in_words(*astuple(test.difference))


def report(comparison: Comparison, seconds: float, seed: str) -> Iterator[str]:
    test = comparison.test
    new, old = comparison.sides[NEW], comparison.sides[OLD]
    if not test.deals:
        yield "Stopped before the first deals were counted."
        return
    where = f" at {comparison.seats} seats" * (comparison.seats > 2)
    where += " against these rivals" * bool(comparison.rivals)
    undecided = f"No difference found between {new.name} and {old.name}{where}."
    if _is_capped_with_a_leader(test):
        undecided = f"No verdict yet on {new.name} against {old.name}{where}. So far:"
    yield {
        Verdict.BETTER: f"{new.name} is better than {old.name}{where}.",
        Verdict.WORSE: f"{new.name} is worse than {old.name}{where}.",
        Verdict.NO_DIFFERENCE: undecided,
        Verdict.GO_ON: f"Stopped with no verdict on {new.name} against {old.name}. So far:",
    }[test.verdict]
    scores = _score_in_words(comparison, new)
    if comparison.rivals:
        scores += f" beside {_score_in_words(comparison, old)}"
    yield f"{lead(test)}, from a score of {scores}."
    for rival in comparison.rivals:
        if new.met[rival]:
            yield (
                f"  Against {comparison.sides[rival].name}, as played: "
                f"{new.score_against(rival):.1%} beside {old.score_against(rival):.1%}"
            )
    yield from _advice(comparison)
    for side in comparison.sides:
        if side.faults:
            counts = local.count_faults(side.faults, side.forfeits)
            yield f"Faults of {side.name}, each a game lost: {counts}"
    yield f"{test.deals:,} deals, {comparison.games:,} games, {seconds:.1f} s. Seed: {seed}"


def summary(comparison: Comparison, seconds: float, seed: str) -> dict[str, object]:
    test = comparison.test
    new, old = comparison.sides[NEW], comparison.sides[OLD]
    score, adjusted = _scores(comparison, new)
    old_score, old_adjusted = _scores(comparison, old) if comparison.rivals else (None, None)
    return {
        "verdict": "interrupted" if test.verdict is Verdict.GO_ON else test.verdict,
        "capped": test.is_capped,
        **asdict(test.difference),
        "score": score,
        "adjusted": adjusted,
        "old_score": old_score,
        "old_adjusted": old_adjusted,
        "seats": comparison.seats,
        "deals": test.deals,
        "games": comparison.games,
        "counts": test.counts,
        "seconds": seconds,
        "seed": seed,
        "bots": [_faults(new), _faults(old)],
        "rivals": [
            _faults(comparison.sides[rival])
            | {"new_score": new.score_against(rival), "old_score": old.score_against(rival)}
            for rival in comparison.rivals
        ],
    }


def _advice(comparison: Comparison) -> Iterator[str]:
    test = comparison.test
    if _is_capped_with_a_leader(test):
        leader = comparison.sides[NEW if test.difference.elo > 0 else OLD].name
        yield f"The cap ended the test with {leader} ahead. Raise --max-deals to be sure."
    elif test.is_capped:
        yield "The cap ended the test, so there may be a difference. Raise --max-deals to see."
    elif test.verdict is Verdict.NO_DIFFERENCE:
        yield f"Any lead is probably under {test.elo:g} Elo. Lower --elo to look closer."
    if comparison.evenness < LOPSIDED:
        yield "These games were one-sided. Rivals of nearer strength would need far fewer deals."


def _is_capped_with_a_leader(test: SequentialTest) -> bool:
    return test.is_capped and not test.difference.low <= 0 <= test.difference.high


def _scores(comparison: Comparison, side: Side) -> tuple[float, float | None]:
    """The mean score as played, and without luck if that was taken out."""
    test = comparison.test
    if not test.deals:
        return 0.5, None
    return side.won / test.deals, (side.won - side.luck) / test.deals if test.is_adjusted else None


def _score_in_words(comparison: Comparison, side: Side) -> str:
    score, adjusted = _scores(comparison, side)
    if adjusted is None:
        return f"{score:.1%}"
    return f"{adjusted:.1%} without luck ({score:.1%} as played)"


def _faults(side: Side) -> dict[str, object]:
    faults = Counter(fault.kind for fault in side.faults)
    return {"name": side.name, "faults": faults, "forfeits": side.forfeits}
