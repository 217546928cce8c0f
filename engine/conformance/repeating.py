"""Checks that the seed and the moves alone decide a game: again, in a copy and from a record."""

import random
from collections.abc import Iterator

from arena_game import RulesError, State
from arena_game.catalogue import package_of
from engine.conformance import source_lines
from engine.conformance.trial import FlawError, Trial, require_same, snapshot
from engine.records import GameRecord, check_record, decode_record, encode_records

Transcript = list[dict[str, str]]

NOT_REPEATABLE = "The game is not repeatable: the same seed and moves give another game"
MOVES_IN_A_COPY = 12


def check_repeating(trial: Trial) -> None:
    """A game is the same the second time, even while another one is being played."""
    shared = source_lines.shared_values(package_of(trial.game.slug))
    first = [snapshot(state) for state in trial.positions()]
    _require_again(trial, first, shared, beside=iter(()))
    # The other game is first played alone, so that a flaw of its own is told with its own moves.
    trial.seed += 1
    trial.finished()
    other = Trial(trial.game, trial.players, trial.seed)
    trial.seed -= 1
    _require_again(trial, first, shared, beside=other.every_position())


def _require_again(
    trial: Trial, first: Transcript, shared: dict[tuple[str, str], str], beside: Iterator[State]
) -> None:
    """All of this has worked before, so any error now shows that the game is not repeatable."""
    try:
        for expected, state in zip(first, trial.positions(), strict=False):
            next(beside, None)
            require_same(expected, state, f"{NOT_REPEATABLE}.")
    except Exception as error:
        code = source_lines.unseeded_lines(lambda: _play_again(trial))
        cause = "It uses chance of its own, or the clock. All chance must come from the deal."
        if not code:
            code = source_lines.changed_lines(package_of(trial.game.slug), shared)
            cause = "Games share something that changes. Make each list or dict as a game starts."
        told = str(error) if str(error).startswith(NOT_REPEATABLE) else f"{NOT_REPEATABLE}."
        call = error.call if isinstance(error, FlawError) else None
        code = code or source_lines.traceback_of(error)
        raise FlawError(f"{told}\n{cause}", call, code) from error


def _play_again(trial: Trial) -> None:
    for state in Trial(trial.game, trial.players, trial.seed).positions():
        snapshot(state)


def transcript(trial: Trial) -> Transcript:
    """What `check_transcript` expects of the game in another process."""
    return [snapshot(state) for state in trial.positions()] + [*_sample_snapshots(trial)]


def check_transcript(trial: Trial, expected: Transcript) -> None:
    """The game is the same in a process where sets have another order."""
    advice = "in another process. The order of a set, and `hash`, differ there. Use sorted()."
    snapshots = iter(expected)
    try:
        for state, wanted in zip(trial.positions(), snapshots, strict=False):
            require_same(wanted, state, f"{NOT_REPEATABLE} {advice}")
        for found, wanted in zip(_sample_snapshots(trial), snapshots, strict=False):
            if found != wanted:
                raise FlawError(f"{NOT_REPEATABLE} from the sampler, {advice}")
    except FlawError as flaw:
        flaw.code = source_lines.set_lines(package_of(trial.game.slug))
        raise


def _sample_snapshots(trial: Trial) -> Iterator[dict[str, str]]:
    for state in trial.some_positions() if trial.game.can_sample else ():
        random.seed(trial.seed)
        sample = trial.game.sampler(state.view(state.seat), state.events(state.seat))()
        yield snapshot(trial.play_on(sample, 2, is_sample=True))


def check_copies(trial: Trial) -> None:
    """A copy goes its own way, with the same chance to come."""
    for state in trial.some_positions():
        before, first, second = snapshot(state), state.copy(), state.copy()
        try:
            require_same(before, first, "A copy of the game differs from it.")
            after = snapshot(trial.play_on(first, MOVES_IN_A_COPY))
            shared = "A copy is not independent: moves in it changed the original."
            require_same(before, state, shared)
            trial.play_on(second, MOVES_IN_A_COPY)
            require_same(
                after, second, "Two copies are not independent, or differ in their chance."
            )
        except FlawError as flaw:
            flaw.call = state.copy
            raise
    for made in (0, 1, 2 + trial.seed % MOVES_IN_A_COPY):
        state = trial.deal()
        copy = trial.play_on(state, made).copy()
        trial.moves = list(state.actions)
        after = snapshot(trial.play_on(copy, MOVES_IN_A_COPY))
        other_chance = "A copy does not have the same chance to come as its original."
        require_same(after, trial.play_on(state, MOVES_IN_A_COPY), other_chance)


def check_records(trial: Trial) -> None:
    """A record is accepted, and its chance and actions give the same game at every move."""
    state = trial.finished()
    if not all(isinstance(outcome, str) for outcome in state.chance):
        raise FlawError(f"`chance` must be a list of texts, and not {state.chance!r:.80}.")
    record = decode_record(encode_records([GameRecord.of(trial.game, state)]))
    differs = "A record does not replay to the game that was played."
    try:
        again = trial.game.replay(trial.players, record.chance)
        for state in trial.positions():
            for action in trial.moves[len(again.actions) :]:
                trial.apply(again, action)
            again = again.copy() if len(trial.moves) == 1 else again
            require_same(snapshot(state), again, f"{differs} `chance` must hold all of its chance.")
        check_record(record)
    except RulesError as error:
        raise FlawError(f"{differs} {error}", code=source_lines.traceback_of(error)) from error
