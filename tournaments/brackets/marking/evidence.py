"""The games behind a person's mark, as far as a visitor may see them."""

from collections import Counter
from dataclasses import dataclass

from tournaments.brackets.marking.marks import Mark, Result
from tournaments.brackets.models import Batch
from tournaments.matches.models import Match, Seat
from tournaments.players.models import Visitor
from tournaments.spaces import rules
from tournaments.submissions.models import Bot


@dataclass(frozen=True)
class Upload:
    result: Result
    is_counted: bool
    faults: list[tuple[str, int]]  # its own, by kind
    matches: dict[Bot, list[Match]]  # by rival; none while the deals are secret


def uploads_of(mark: Mark, visitor: Visitor) -> list[Upload]:
    """The one that counts first, and then the others, oldest first."""
    tournament = mark.scheme.tournament
    has_replays = tournament.deals_shown_at or rules.SEE_MARKS.allows(visitor)
    uploads = []
    for result in mark.results:
        attempt = result.attempt
        played = Batch.objects.filter(attempt=attempt, scores__isnull=False)
        seats = Seat.with_held.filter(match__in=played.values("match"), version=attempt.version)
        faults = sum(map(Counter, seats.values_list("faults", flat=True)), Counter[str]())
        matches: dict[Bot, list[Match]] = {}
        for batch in played.select_related("match") if has_replays else ():
            matches.setdefault(mark.scheme.rivals[batch.rival], []).append(batch.match)
        uploads.append(Upload(result, result == mark.counted, faults.most_common(), matches))
    return sorted(uploads, key=lambda upload: not upload.is_counted)
