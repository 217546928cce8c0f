"""Doing a report's steps on a worker."""

import secrets
import time
from collections.abc import Callable, Iterator

import msgspec

from arena_game import GAMES
from arena_game import folders as game_folders
from engine.programs import Program
from engine.similarity.documents import Document, SourceFindings
from engine.similarity.play import Choices, PlayFindings, compare_play
from engine.similarity.positions import Positions, choices_of, make_positions
from engine.similarity.process import compare_in_a_process
from tournaments.games.known import rules_of
from tournaments.jobs import shares
from tournaments.jobs.leases import Lease
from tournaments.jobs.sandbox import sandbox
from tournaments.similarity.handouts import handed_out
from tournaments.similarity.inputs import EVALUATOR, Inputs, people_by_version
from tournaments.similarity.models import Kind, Step
from tournaments.submissions.building import playable
from tournaments.submissions.models import Source, Version


def do_step(lease: Lease[Step]) -> None:
    step, began = lease.job, time.monotonic()
    with shares.charging(None):
        result = WORK[Kind(step.kind)](step, Inputs.of(step.report), lease.check)
    step.result, step.seconds = msgspec.to_builtins(result), time.monotonic() - began
    with lease.finishing():
        step.save(update_fields=["result", "seconds"])


def evaluator_files(game: str) -> dict[str, bytes]:
    """Its code and weights, which the authors' tools have. Empty if it has no evaluator."""
    if game not in GAMES:
        return {}
    return game_folders.files_of(GAMES[game].folder, *game_folders.EVALUATOR)


def _compare_sources(step: Step, inputs: Inputs, check: Callable[[], None]) -> SourceFindings:
    game = step.report.tournament.game
    evaluator = evaluator_files(game)
    return compare_in_a_process(
        _documents(inputs, Program(evaluator, "")),
        handed_out(game, inputs.handouts),
        evaluator.get(game_folders.WEIGHTS),
        check,
    )


def _documents(inputs: Inputs, evaluator: Program) -> Iterator[Document]:
    """One at a time, since each may have megabytes."""
    ids = [*inputs.entrants, *inputs.house, *inputs.references, *inputs.earlier]
    people, entrants = people_by_version(ids), set(inputs.entrants)
    for pk in filter(people.__contains__, ids):
        archive = Source.objects.filter(versions=pk).values_list("archive", flat=True).first()
        if archive:
            yield Document(pk, people[pk], pk in entrants, bytes(archive))
    yield Document(EVALUATOR, frozenset(), False, evaluator.pack())


def _make_positions(step: Step, inputs: Inputs, check: Callable[[], None]) -> Positions:
    tournament = step.report.tournament
    house = Version.objects.filter(pk__in=inputs.house).order_by("bot__name")
    return make_positions(
        rules_of(tournament.game),
        tournament.table_size,
        list(map(playable, house)),
        seed=secrets.token_bytes(32),
        launcher=sandbox(),
        check=check,
    )


def _ask_bot(step: Step, inputs: Inputs, check: Callable[[], None]) -> list[int] | None:
    tournament = step.report.tournament
    rules_of(tournament.game)  # raises unless this host has them
    positions = step.report.result_of(Kind.POSITIONS, Positions)
    if not (positions and step.version):
        return None
    return choices_of(
        playable(step.version),
        positions,
        seed=secrets.token_bytes(32),
        limits=tournament.limits,
        launcher=sandbox(),
        check=check,
    )


def _compare_play(step: Step, inputs: Inputs, check: Callable[[], None]) -> PlayFindings | None:
    if not (positions := step.report.result_of(Kind.POSITIONS, Positions)):
        return None
    answers = dict(step.report.steps.filter(kind=Kind.CHOICES).values_list("version", "result"))
    people, entrants = people_by_version(inputs.players), set(inputs.entrants)
    bots = [
        Choices(pk, people[pk], pk in entrants, actions)
        for pk in inputs.players
        if pk in people and (actions := answers.get(pk))
    ]
    findings = compare_play(bots, positions.options)
    findings.silent.extend(pk for pk in inputs.entrants if not answers.get(pk))
    return findings


WORK = {
    Kind.SOURCE: _compare_sources,
    Kind.POSITIONS: _make_positions,
    Kind.CHOICES: _ask_bot,
    Kind.PLAY: _compare_play,
}
