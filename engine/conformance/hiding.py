"""Checks of what a seat can know: its samples, and games that differ only in what it has not seen.

No check can know what the author meant to hide. These find where the game contradicts itself.
"""

import random
from contextlib import suppress
from functools import partial

from arena_game import RulesError, State
from arena_game.catalogue import package_of
from engine.conformance import source_lines
from engine.conformance.trial import (
    FlawError,
    Trial,
    as_text,
    difference_in_words,
    quoted,
    require_same,
    snapshot,
)

TWINS = 12
TWIN_MOVES = 40
MOVES_IN_A_SAMPLE = 8
# A sampler that leaves out a played card differs only in the samples that would have held it.
SAMPLES_COMPARED = (4, 40, 400)


def check_samples(trial: Trial) -> None:
    """A sample looks the same to the seat, can be played on, and is decided by `random`."""
    for state in trial.some_positions():
        seat, before = state.seat, snapshot(state)
        samples = _samples(trial, state, 3)
        for sample in samples:
            if sample.over or sample.seat != seat:
                raise FlawError(f"Seat {seat} is to move, but not in a sample of its game.")
            require_same(
                snapshot(state, seat),
                sample,
                f"A sample disagrees with what seat {seat} saw. Either the game leaks something "
                "hidden to that seat, or the sampler forgets something that the seat knows.",
                seat,
            )
        later = [
            snapshot(trial.play_on(each, MOVES_IN_A_SAMPLE, is_sample=True)) for each in samples
        ]
        for expected, again in zip(later, _samples(trial, state, 3), strict=True):
            require_same(
                expected,
                trial.play_on(again, MOVES_IN_A_SAMPLE, is_sample=True),
                "The same seed of `random` gives another sample. Use no other chance in a sampler.",
            )
        require_same(before, state, "Moves in a sample changed the real game.")


def _samples(trial: Trial, state: State, count: int) -> list[State]:
    random.seed(trial.seed)
    sampler = trial.game.sampler(state.view(state.seat), state.events(state.seat))
    samples = []
    for _ in range(count):
        Trial.ticks += 1
        samples.append(sampler())
    return samples


def check_future(trial: Trial) -> None:
    """No seat is sent the seed, or chance that is still to come."""
    for state in trial.some_positions():
        try:
            again = trial.game.replay(trial.players, list(state.chance))
            for action in trial.moves:
                trial.apply(again, action)
        except RulesError:
            return  # this game replays only whole records
        require_same(
            snapshot(state),
            again,
            "The game leaks hidden state: what a seat is sent depends on chance still to come.",
        )


def check_deal(trial: Trial) -> None:
    """No first view gives away an outcome of chance that only other seats were shown."""
    state = trial.deal()
    if state.opening:
        return  # these are moves, which a view may rightly show once the next is made
    chance = list(state.chance)
    others = [Trial(trial.game, trial.players, seed).deal().chance for seed in range(TWINS)]
    for at in trial.generator.sample(range(len(chance)), min(len(chance), TWINS // 2)):
        twins = []
        for outcome in dict.fromkeys(other[at] for other in (chance, *others) if other[at:]):
            with suppress(RulesError):
                changed = [*chance[:at], outcome, *chance[at + 1 :]]
                twins.append(trial.game.replay(trial.players, changed))
        seats = range(trial.players)
        blind = [seat for seat in seats if len({as_text(_history(t, seat)) for t in twins}) == 1]
        if len(blind) == trial.players or any(twin.seat != state.seat for twin in twins):
            continue
        for seat in blind:
            views = [as_text(_position(twin, seat)) for twin in twins]
            if len(set(views)) == len(views) > 1:
                raise FlawError(
                    f"The view leaks hidden state. The outcome {quoted(chance[at])} is shown to "
                    f"another seat and hidden from seat {seat}, whose view gives it away.\n"
                    + difference_in_words(f"seat {seat}'s view", *views[:2]),
                    partial(state.view, seat),
                )


def check_twins(trial: Trial) -> None:
    """Games that a seat cannot tell apart by its views are alike in what else it is sent."""
    finished = trial.finished()
    chance, actions = list(finished.chance), finished.actions[:TWIN_MOVES]
    for number in range(TWINS):
        other_chance, changed_at = list(chance), None
        if chance and number % 3:
            early = trial.generator.randrange(min(len(chance), 2 * TWIN_MOVES))
            late = trial.generator.randrange(len(chance))
            other_chance[early] = chance[late]
            if number % 3 == 2:
                other_deal = Trial(trial.game, trial.players, trial.seed + number).deal().chance
                other_chance[early : early + 1] = other_deal[early : early + 1] or [chance[late]]
            elif not _can_come_up(trial, other_chance, actions):
                # Only a deck needs a swap. With dice it would be two unrelated changes, of which
                # one may rightly be shown while the other is a rival's secret.
                other_chance[late] = chance[early]
        elif actions:
            changed_at = trial.generator.randrange(len(actions))
        try:
            twin = trial.game.replay(trial.players, other_chance)
            _compare_twins(trial, twin, actions, changed_at)
        except RulesError:
            continue  # the other chance is impossible, or it makes a move illegal


def _can_come_up(trial: Trial, chance: list[str], actions: list[str]) -> bool:
    """Whether the game takes this chance, for as long as the actions are legal."""
    try:
        state = trial.game.replay(trial.players, chance)
        for action in actions:
            if action not in state.legal_actions():
                break
            trial.apply(state, action)
    except RulesError:
        return False
    return True


def _compare_twins(trial: Trial, twin: State, actions: list[str], changed_at: int | None) -> None:
    """Play the same actions in both, but for one, while some seat has had the same views."""
    seats = set(range(trial.players))
    for state in trial.every_position():
        at, seat = len(trial.moves), state.seat
        if at:
            is_changed = at - 1 == changed_at
            seats -= {twin.seat} if is_changed else set()
            trial.apply(
                twin, trial.choose(twin, trial.generator) if is_changed else actions[at - 1]
            )
        seats = {each for each in seats if _position(state, each) == _position(twin, each)}
        if state.over or twin.over or twin.seat != seat or not seats:
            return
        if seat in seats and _history(state, seat) == _history(twin, seat):
            _compare_legal_actions(state, twin)
        elif seat in seats and trial.game.can_sample:
            _compare_what_events_tell(trial, state, twin)
        if at == len(actions):
            return


def _compare_legal_actions(state: State, twin: State) -> None:
    legal, others = as_text(state.legal_actions()), as_text(twin.legal_actions())
    if legal != others:
        raise FlawError(
            f"The legal actions leak hidden state. Seat {state.seat} has had the same views and "
            f"events in another game, but has other legal actions there. {_named(twin)}\n"
            + difference_in_words("the legal actions", legal, others),
            state.legal_actions,
        )


def _compare_what_events_tell(trial: Trial, state: State, twin: State) -> None:
    """The events differ. If that tells of a rival's secret, the sampler must know it too."""

    def views(each: State) -> list[object]:
        return [_position(each, seat) for seat in range(trial.players)]

    def are_sampled_alike(count: int) -> bool:
        pairs = zip(_samples(trial, state, count), _samples(trial, twin, count), strict=True)
        return all(views(ours) == views(theirs) for ours, theirs in pairs)

    if views(state) != views(twin) and all(map(are_sampled_alike, SAMPLES_COMPARED)):
        seat, package = state.seat, package_of(trial.game.slug)
        events, others = as_text(_history(state, seat)), as_text(_history(twin, seat))
        raise FlawError(
            f"The events leak hidden state. They tell seat {seat} something that its views never "
            "show, and that the sampler treats as unknown. If the seat is meant to know it, make "
            f"the sampler use it. {_named(twin)}\n"
            + difference_in_words(f"seat {seat}'s events", events, others),
            code=source_lines.defining_lines(
                package, "events", "outcome_seen_by", "action_seen_by"
            ),
        )


def _position(state: State, seat: int) -> dict[str, object]:
    """The view, without what it tells of the time before the first action."""
    return {key: value for key, value in state.view(seat).items() if key != "opening"}


def _history(state: State, seat: int) -> dict[str, object]:
    return {"opening": state.view(seat).get("opening"), "events": list(state.events(seat))}


def _named(twin: State) -> str:
    return f"The other game has the chance {twin.chance} and the moves {twin.actions}."
