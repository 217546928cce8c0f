"""Going back to an earlier version."""

from django.core.exceptions import PermissionDenied, ValidationError

from tournaments.ladders.roster import update_rosters
from tournaments.players.models import Visitor
from tournaments.submissions.models import Version, VersionStatus
from tournaments.submissions.uploads import submit_version


def reactivate(version: Version, visitor: Visitor) -> None:
    """Make a retired version active again. Its Elo is provisional until new games confirm it."""
    if not version.bot.is_managed_by(visitor):
        raise PermissionDenied("Only a bot's owner can choose its version.")
    if version.status != VersionStatus.RETIRED:
        raise ValidationError(f"Version {version.number} is {version.status}, not retired.")
    submit_version(version)
    update_rosters([version.bot.space_id])
