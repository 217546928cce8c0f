"""A report as one visitor may see it, for both the pages and the API."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from django.http import Http404

from engine.programs import Program
from engine.similarity.documents import Files, Lines, SourceFindings, WeightsFound, text_of
from engine.similarity.play import PlayFindings, PlayPair
from tournaments.brackets.models import Tournament
from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.players.models import Visitor
from tournaments.similarity.inputs import EVALUATOR, Inputs, with_source
from tournaments.similarity.making import report_of
from tournaments.similarity.models import Kind
from tournaments.similarity.steps import evaluator_files
from tournaments.spaces import rules
from tournaments.spaces.current import everywhere
from tournaments.submissions.models import Version

CAUTION = (
    "This is evidence for a person to judge, and never a penalty: it changes no result or mark. "
    "Simple bots are alike by nature, and so are bots that follow the same advice."
)
MOST_LINES, LONGEST_LINE = 80, 400  # that are shown of a passage


@dataclass(frozen=True)
class Side:
    key: int
    kind: str  # entrant, house, reference, earlier or evaluator
    name: str
    version: Version | None = None  # none for the evaluator, or if the visitor may not see it

    @property
    def is_hidden(self) -> bool:
        return self.version is None and self.key != EVALUATOR


@dataclass
class Pair:
    sides: tuple[Side, Side]  # an entrant first
    by_source: float | None = None  # None unless it is among the closest by that measure
    play: PlayPair | None = None
    weights: WeightsFound | None = None
    lines: list[tuple[Lines, Lines]] = field(default_factory=list)

    @property
    def by_play(self) -> float | None:
        return self.play.similarity if self.play else None

    @property
    def measures(self) -> list[float]:
        return sorted([self.by_source or 0, self.by_play or 0], reverse=True)

    @property
    def similarity(self) -> float:
        return self.measures[0]


@dataclass(frozen=True)
class Excerpt:
    path: str
    first_line: int
    last_line: int
    lines: list[str]  # fewer, if it is long

    @property
    def is_cut(self) -> bool:
        return len(self.lines) <= self.last_line - self.first_line

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


class Reading:
    """Making one starts the report, if that is needed."""

    def __init__(self, tournament: Tournament, visitor: Visitor) -> None:
        self.tournament, self._visitor = tournament, visitor
        self.report, self.is_out_of_date = report_of(tournament)
        self.inputs = Inputs.of(self.report)
        # Read before the results, so that a report which is said to be done is whole.
        statuses = Counter(self.report.steps.values_list("status", flat=True))
        self.steps = statuses.total()
        self.steps_ended = self.steps - sum(statuses[status] for status in UNDER_WAY)
        self.is_being_made = self.steps_ended < self.steps
        self.can_be_mended = not self.is_being_made and statuses[JobStatus.DONE] < self.steps
        self._source = self.report.result_of(Kind.SOURCE, SourceFindings)
        self._play = self.report.result_of(Kind.PLAY, PlayFindings)

    @cached_property
    def pairs(self) -> list[Pair]:
        """Most alike first. Of two bots with several versions, only the closest are a pair."""
        best: dict[frozenset[int], Pair] = {}
        for pair in sorted(self._pairs.values(), key=lambda pair: pair.measures, reverse=True):
            bots = (side.version.bot_id if side.version else -side.key for side in pair.sides)
            best.setdefault(frozenset(bots), pair)
        return list(best.values())

    def pair(self, first: int, second: int) -> Pair:
        if (first, second) not in self._pairs:
            raise Http404("The report has no such pair. It may have been made anew.")
        return self._pairs[first, second]

    def passages(self, pair: Pair) -> list[tuple[Excerpt, Excerpt]]:
        """None if a side is hidden, since what matches it would give it away."""
        if any(side.is_hidden for side in pair.sides):
            return []
        first, second = (_SourceText(self._files(side)) for side in pair.sides)
        return [(first.excerpt(one), second.excerpt(other)) for one, other in pair.lines]

    def weights_path(self, pair: Pair) -> str:
        """The file that has most of the evaluator's weights."""
        return (
            _SourceText(self._files(pair.sides[0])).path(pair.weights.file) if pair.weights else ""
        )

    @cached_property
    def notes(self) -> list[str]:
        """What could not be compared."""
        source, play = self._source, self._play
        listed = {
            "Too large or odd for all its source to be compared": source and source.partly_read,
            "Mostly plays at random, so its play is not compared": play and play.random,
            "Failed or was too slow, so its play is not compared": play and play.silent,
        }
        notes = [
            f"{why}: {names}."
            for why, keys in listed.items()
            if (
                names := ", ".join(
                    self._sides[key].name for key in keys or () if key in self._sides
                )
            )
        ]
        if self.steps and not self.is_being_made:
            if source is None:
                notes.append("The sources could not be compared. The staff's status page says why.")
            if play is None:
                notes.append("The play is not compared, as the workers could not play this game.")
        return notes

    @cached_property
    def _pairs(self) -> dict[tuple[int, int], Pair]:
        pairs: dict[tuple[int, int], Pair] = {}

        def pair_of(keys: tuple[int, int]) -> Pair | None:
            first, second = map(self._sides.get, keys)
            return pairs.setdefault(keys, Pair((first, second))) if first and second else None

        for found in self._source.pairs if self._source else ():
            if pair := pair_of(found.keys):
                pair.by_source, pair.lines = found.similarity, found.passages
        for weights in self._source.weights if self._source else ():
            if pair := pair_of((weights.key, EVALUATOR)):
                pair.by_source, pair.weights = max(pair.by_source or 0, weights.similarity), weights
        for play in self._play.pairs if self._play else ():
            if pair := pair_of(play.keys):
                pair.play = play
        return pairs

    @cached_property
    def _sides(self) -> dict[int, Side]:
        """By key, those whose source is not deleted."""
        inputs = self.inputs
        kinds = dict.fromkeys(inputs.entrants, "entrant") | dict.fromkeys(inputs.house, "house")
        kinds |= dict.fromkeys(inputs.references, "reference")
        kinds |= dict.fromkeys(inputs.earlier, "earlier")
        rows = with_source().filter(pk__in=kinds).select_related("bot__owner", "bot__space")
        with everywhere():
            versions = list(rows.defer("log", "reason"))
        sides = {EVALUATOR: Side(EVALUATOR, "evaluator", "the game’s evaluator")}
        return sides | {each.pk: self._side(each, kinds[each.pk]) for each in versions}

    def _side(self, version: Version, kind: str) -> Side:
        space = version.bot.space
        if not rules.SEE_SOURCE.allows(self._visitor, space):
            return Side(version.pk, kind, "a bot of an earlier year")
        year = "" if space.pk == self.tournament.space_id else f" of {space}"
        return Side(version.pk, kind, f"{version.bot}{year}", version)

    def _files(self, side: Side) -> Files:
        if not side.version:
            return evaluator_files(self.tournament.game)
        archive = bytes(side.version.source.archive)
        return Program.unpack(archive).files if archive else {}


class _SourceText:
    """A file may be missing: the evaluator can change, and a source be deleted at this moment."""

    def __init__(self, files: Files) -> None:
        self._files, self._paths = files, dict(enumerate(sorted(files)))
        self._lines: dict[str, list[str]] = {}

    def path(self, file: int) -> str:
        return self._paths.get(file, "")

    def excerpt(self, lines: Lines) -> Excerpt:
        if (path := self.path(lines.file)) not in self._lines:
            self._lines[path] = text_of(self._files.get(path, b"")).split("\n")
        shown = self._lines[path][lines.first - 1 : lines.last][:MOST_LINES]
        cut = [line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}…" for line in shown]
        return Excerpt(path, lines.first, lines.last, cut)
