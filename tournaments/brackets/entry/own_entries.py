"""What a tournament's page tells a player of their own part in it."""

from tournaments.brackets.entry import entries
from tournaments.brackets.entry.eligibility import eligible
from tournaments.brackets.reports.report import TournamentReport
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.submissions.models import Submission
from tournaments.teams import owners


def own_entries(report: TournamentReport, player: Player) -> dict[str, object]:
    tournament, owner = report.tournament, owners.owner_for(player)
    own = [e for e in report.entrants if e.bot.belongs_to(player) and not e.has_left]
    if not tournament.awaits_start:
        return {"own": own}
    lineup = report.lineup
    own += [entrant for entrant in lineup.unready if entrant.bot.owner_id == owner.pk]
    bots = owner.bots.filter(game=tournament.game).order_by("name")
    entered = [entrant.bot for entrant in own]
    chosen = [entrant.bot for entrant in own if entrant.pk]
    deadline = entries.deadline_of(tournament, player)
    uploads = Submission.objects.filter(version__bot__in=bots)
    return {
        "own": own,
        "own_deadline": deadline,
        "own_checks": [check for check in lineup.checks if check.version.bot.owner_id == owner.pk],
        "own_absence": lineup.absences.get(owner),
        "was_late": deadline and uploads.filter(created_at__gt=deadline).exists(),
        "is_expected": owner in lineup.expected,
        "why_closed": entries.why_closed_to(tournament, player),
        "other_bots": eligible([bot for bot in bots if bot not in entered]),
        "has_room": rules.SET_UP.allows(player)
        or len(eligible(chosen)) < tournament.entries_per_player,
    }
