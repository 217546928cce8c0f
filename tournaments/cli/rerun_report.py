"""What `arena rerun` found: the new code's answers beside the recorded ones."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from arena_game import GAMES
from arena_game.contract import View
from engine.referee import final_ranks
from engine.referee.rerun import Answer
from engine.replay import Annotation
from tournaments.cli.local import LOG_LINES, quoted_log
from tournaments.cli.record_files import SpooledGame

LISTED_MOVES = 10


class Comparison(StrEnum):
    """How a new answer compares with the recorded one, the most important first."""

    FAULT = "fault"
    FIXED = "fixed"
    CHANGED = "changed"
    SAME = "same"


@dataclass(frozen=True)
class Finding:
    move: int  # from 1, as in the viewer
    outcome: Comparison
    was: str | None  # None if the recorded bot had failed by then
    was_fault: str | None
    was_note: str
    now: str | None
    fault: str | None
    explanation: str
    note: str
    log: str
    view: View
    legal: Sequence[str]


@dataclass
class Rerun:
    """One seat of one game."""

    line: int
    game: SpooledGame
    seat: int
    findings: list[Finding] = field(default_factory=list)
    counts: Counter[Comparison] = field(default_factory=Counter)
    is_skipped: bool = False

    def judge(self, answers: Sequence[Answer] | None, move: int | None) -> None:
        """Count every answer, and keep those worth telling: only the move, if one is asked for."""
        self.is_skipped = answers is None
        answers = answers or []
        game = self.game.read()
        record = game.record
        mark = next((each for each in record.faults or () if each.seat == self.seat), None)
        unmade = [answer.at for answer in answers if mark and answer.at >= mark.at]
        for answer in answers:
            was = None if answer.at in unmade else record.actions[answer.at]
            if answer.fault:
                outcome = Comparison.FAULT
            elif was is not None:
                outcome = Comparison.SAME if answer.action == was else Comparison.CHANGED
            elif answer.at == unmade[0] and not answers[-1].fault:
                outcome = Comparison.FIXED
            else:
                continue  # the referee made this move, so there is nothing to compare
            self.counts[outcome] += 1
            if answer.fault or (answer.at + 1 == move if move else outcome is not Comparison.SAME):
                finding = Finding(
                    move=answer.at + 1,
                    outcome=outcome,
                    was=was,
                    was_fault=mark.kind if mark and was is None else None,
                    was_note=game.annotations.get(answer.at, Annotation()).note,
                    now=answer.action,
                    fault=answer.fault.kind if answer.fault else None,
                    explanation=answer.fault.explanation if answer.fault else "",
                    note=answer.note,
                    log=answer.log,
                    view=answer.view,
                    legal=answer.legal,
                )
                self.findings.append(finding)

    @property
    def title(self) -> str:
        record = self.game.record
        place = f"Line {self.line}"
        if record.deal is not None and record.leg is not None:
            place = f"Deal {record.deal + 1}, leg {record.leg + 1} (line {self.line})"
        if record.scores and not record.faults and GAMES[record.game].points_at(record.players):
            return f"{place}: seat {self.seat}, points {record.scores[self.seat]:g}"
        rank = final_ranks(record)[self.seat]
        return f"{place}: seat {self.seat}, ranked {rank} of {record.players}"


def summary(reruns: Sequence[Rerun]) -> dict[str, object]:
    counts = _counts(reruns)
    return {
        "games": len(reruns),
        "skipped": sum(each.is_skipped for each in reruns),
        **{outcome.value: counts[outcome] for outcome in Comparison},
        "moves": [
            {"line": each.line, "seat": each.seat, **vars(finding)}
            for each in reruns
            for finding in each.findings
        ],
    }


def report(reruns: Sequence[Rerun], bot: str, move: int | None, show_all: bool) -> list[str]:
    found = [(each, finding) for each in reruns for finding in each.findings]
    shown = sorted(found, key=lambda pair: list(Comparison).index(pair[1].outcome))
    if not show_all and len(reruns) > 1:
        del shown[LISTED_MOVES:]
    shown.sort(key=lambda pair: (pair[0].line, pair[0].seat, pair[1].move))
    lines = []
    for title, pairs in groupby(shown, lambda pair: pair[0].title):
        lines.append(title)
        for _, finding in pairs:
            lines += _tell(finding, in_full=finding.move == move)
        lines.append("")
    if len(found) > len(shown):
        more = len(found) - len(shown)
        lines += [f"{more:,} more: add --all, or choose a game with --deal and --leg.", ""]
    if move and not found:
        lines += [f"Move {move} was no choice of this bot's: a rival's, forced or absent.", ""]
    return lines + _verdict(reruns, bot)


def _tell(finding: Finding, in_full: bool) -> list[str]:
    was = finding.was or f"a fault ({finding.was_fault})"
    now = finding.now or f"a fault ({finding.fault})"
    lines = [f"  Move {finding.move}: was {was}, {'still' if was == now else 'now'} {now}"]
    if in_full:
        lines.append(f"    View: {json.dumps(finding.view)}")
        lines.append(f"    Legal: {', '.join(finding.legal)}")
    said = {"": finding.explanation, "Old note: ": finding.was_note, "New note: ": finding.note}
    lines += [f"    {label}{' / '.join(text.splitlines())}" for label, text in said.items() if text]
    return lines + [f"  {line}" for line in quoted_log(finding.log)[0 if in_full else -LOG_LINES :]]


def _verdict(reruns: Sequence[Rerun], bot: str) -> list[str]:
    counts = _counts(reruns)
    names = {each.game.record.bots[each.seat] for each in reruns if each.game.record.bots}
    old = names.pop() if len(names) == 1 else f"seat {reruns[0].seat}"
    changed, compared = (
        counts[Comparison.CHANGED],
        counts[Comparison.CHANGED] + counts[Comparison.SAME],
    )
    failed = sum(mark.seat == one.seat for one in reruns for mark in one.game.record.faults or ())
    lines = [
        f"{bot} in the place of {old}, over {len(reruns):,} game{'s' * (len(reruns) > 1)}:",
        f"  Choices changed: {changed:,} of {compared:,}",
        f"  Games with a fault: {counts[Comparison.FAULT]:,} now, {failed:,} before",
    ]
    if skipped := sum(each.is_skipped for each in reruns):
        lines.append(f"  Games not tried, after three faults in their leg: {skipped:,}")
    if changed and not all(each.game.record.bot_seeds for each in reruns):
        lines.append("These records lack the bot_seed, so a random choice may differ by chance.")
    return lines


def _counts(reruns: Sequence[Rerun]) -> Counter[Comparison]:
    return sum((each.counts for each in reruns), Counter[Comparison]())
