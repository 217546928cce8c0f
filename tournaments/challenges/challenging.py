from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from arena_game import GAMES, Game
from engine.scheduling.costs import match_seconds
from tournaments.challenges.models import Challenge
from tournaments.games.known import require_open
from tournaments.jobs.messages import wake_scheduler
from tournaments.jobs.queues import Queue
from tournaments.ladders.disqualified import is_disqualified
from tournaments.ladders.models import Ladder
from tournaments.ladders.paces import paces_of
from tournaments.matches.models import Match
from tournaments.matches.terms import default_terms
from tournaments.players.models import Player
from tournaments.spaces.current import current_space
from tournaments.submissions.house import fillers
from tournaments.submissions.models import PASSED, Bot, Version, VersionStatus
from tournaments.submissions.quotas import require_rate
from tournaments.teams import owners

MOST_DEALS = 25  # at the game's own clock; a slower one has fewer
MOST_SECONDS = 3600  # if the bots use all their time


def ladders_of(game: str) -> QuerySet[Ladder]:
    """The ladders whose clock and memory a challenge can use. The first is the default."""
    return Ladder.objects.current().before_final().filter(game=game).order_by("table_size", "pk")


def own_versions(player: Player, game: str) -> QuerySet[Version]:
    """The player's versions that can play: the active ones first, and then the newest."""
    owner = owners.owner_for(player)
    versions = Version.objects.filter(bot__owner=owner, bot__game=game, status__in=PASSED)
    return versions.select_related("bot__owner").defer("log", "reason").order_by("status", "-pk")


def active_version(bot: Bot) -> Version:
    version = bot.versions.filter(status=VersionStatus.ACTIVE).first()
    if version is None:
        raise ValidationError(f"{bot} has no active version.")
    return version


@transaction.atomic
def challenge(player: Player, own: Version, rival: Version, ladder: Ladder | None = None) -> Match:
    """Schedule an unrated match at the game's smallest table. The house takes any spare seat."""
    owner = owners.lock_owner_for(player)
    if own.bot.owner_id != owner.pk:
        whose = "your team's" if owner.is_team else "your own"
        raise PermissionDenied(f"You can challenge only with {whose} bots.")
    game = own.bot.game
    edition = require_open(game).edition
    if rival.bot.game != game:
        raise ValidationError(f"{rival.bot} does not play {own.bot.get_game_display()}.")
    for version in (own, rival):
        _require_playable(version, player)
    if not player.is_house:
        require_rate(
            owner.challenges.all(), current_space().quota("challenges_per_hour"), "challenge"
        )
    terms = _terms(GAMES[game], edition, ladder)
    seated = [own.pk, rival.pk, *fillers(game, GAMES[game].table_sizes, seated=2)]
    paces = paces_of(seated, terms, len(seated))
    match = Match.objects.schedule(
        terms,
        seated,
        queue=Queue.CHALLENGES,
        payer=own.bot.owner_id,
        expected_seconds=match_seconds([paces[version] for version in seated], terms.deals),
        released_at=None,
    )
    wake_scheduler()
    Challenge.objects.create(match=match, player=owner)
    return match


def _require_playable(version: Version, player: Player) -> None:
    version.refresh_from_db(fields=["status"])
    if not version.has_passed:
        raise ValidationError(f"{version} is {version.status}, so it cannot play.")
    if Version.objects.filter(is_disqualified(), pk=version.pk).exists():
        raise ValidationError(f"{version} is disqualified, so it cannot play.")
    if not version.bot.shows_games_to(player):
        raise ValidationError(f"{version.bot} takes no challenges, as its games are secret.")
    if not version.bot.belongs_to(player) and version.status != VersionStatus.ACTIVE:
        raise ValidationError(
            f"{version} is retired. Of another player's bot, you can challenge the active version."
        )


def _terms(game: Game, edition: int, ladder: Ladder | None) -> Match:
    if ladder and ladder not in ladders_of(game.slug):
        raise ValidationError(f"{ladder.slug} is not an open ladder of this game.")
    ladder = ladder or ladders_of(game.slug).first()
    ladder = ladder or Ladder(game=game.slug, game_edition=edition, **default_terms(game))
    terms = Match(**ladder.terms())
    # A match cannot make way once it has begun, so a slow one must not keep a worker for hours.
    by_move_time = MOST_DEALS * game.move_ms // terms.move_ms
    by_hour = terms.deals_within(MOST_SECONDS, table_size=game.table_sizes[0])
    terms.deals = max(1, min(MOST_DEALS, game.deals, by_move_time, by_hour))
    return terms
