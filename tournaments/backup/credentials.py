"""Keeping an arena's present credentials through a restore, so that no revoked one works again."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.hashers import make_password
from django.db import models
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from tournaments.backup.tables import reset_sequences
from tournaments.members.models import Invitation
from tournaments.notices.models import Subscription
from tournaments.players.models import PasswordLink, Player, Token
from tournaments.players.names import DELETED
from tournaments.spaces.current import everywhere
from tournaments.spaces.models import Membership, Role, Space
from tournaments.spaces.models.space import FIRST_SPACE_ID
from tournaments.storage import migrating

Row = dict[str, Any]

# The time of the last sign-in is included, since a sign-in ends any password link.
ACCESS = [
    "password",
    "email",
    "is_staff",
    "is_active",
    "last_login",
    "access_changed_at",
    "restored_at",
    "access_is_shared",
]
ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class Credentials:
    players: list[Row]
    tokens: list[Row]
    links: list[Row]
    invitations: list[Row]
    sign_ons: list[Row]
    subscriptions: list[Row]
    spaces: list[Row]
    memberships: list[Row]


def read() -> Credentials:
    """Read what the database holds now. Its tables may be those of another release."""
    migrations = migrating.applied_migrations() & migrating.known_migrations()
    if not any(app == Player._meta.app_label for app, _ in migrations):
        return Credentials([], [], [], [], [], [], [], [])
    apps = MigrationLoader(None).project_state(sorted(migrations)).apps

    def rows(model: type[models.Model]) -> list[Row]:
        if model._meta.app_label not in apps.app_configs:  # that release did not have it
            return []
        return list(apps.get_model(model._meta.label)._base_manager.values())

    # Before there were spaces, invitations were the `players` app's.
    app = "players" if "invitation" in apps.all_models["players"] else "members"
    invitations = list(apps.get_model(app, "Invitation")._base_manager.values())
    return Credentials(
        rows(Player),
        rows(Token),
        rows(PasswordLink),
        invitations,
        rows(SocialAccount),
        rows(Subscription),
        rows(Space),
        rows(Membership),
    )


def keep(present: Credentials, made_at: datetime) -> None:
    """Put `present` in place of the older credentials in a backup that has just been loaded."""
    # Ids start again in every arena, and after every restore, so an id alone is not an account.
    known = {(row["id"], row["date_joined"]): row for row in present.players}
    loaded = {(player.pk, player.date_joined): player for player in Player.objects.all()}
    if known.keys().isdisjoint(loaded):
        return  # the backup is of another arena, as when it is restored on a new host

    deleted = {row["id"] for row in present.players if row["username"].startswith(DELETED)}
    outdated, returned, blank = [], [], Player()
    for key, player in loaded.items():
        if player.is_house or player.is_team or player.is_deleted:
            continue
        if key not in known or player.pk in deleted:
            returned.append(player)
        elif not _is_newer(player, known[key]):
            for name in ACCESS:
                setattr(player, name, known[key].get(name, getattr(blank, name)))
            outdated.append(player)
    erased = [player for player in returned if player.pk in deleted]
    for player in erased:  # what its owner changed before the deletion is not known
        player.password, player.email, player.is_staff = make_password(None), "", False
    for player in returned:
        player.is_active = False
        player.restored_at = player.access_changed_at = timezone.now()
    Player.objects.bulk_update([*outdated, *returned], ACCESS, batch_size=ROWS_AT_ONCE)

    ids = {player.pk for player in [*outdated, *erased]}
    _keep_links([row for row in present.links if row["player_id"] in ids], ids)
    _keep_sign_ons([row for row in present.sign_ons if row["user_id"] in ids], ids)
    Subscription.objects.filter(player__in=ids).delete()
    Subscription.objects.bulk_create(
        Subscription(**row) for row in present.subscriptions if row["player_id"] in ids
    )
    tokens = [row for row in present.tokens if row["player_id"] in ids]
    _keep_unrevoked(Token.objects.filter(player__in=ids), tokens, "digest", made_at)
    _keep_invitations(present, made_at)
    _keep_roles(present, {player.pk for player in outdated})
    for row in present.spaces:
        same_space = Space.objects.filter(pk=row["id"], created_at=row["created_at"])
        same_space.update(watch_code=row.get("watch_code", ""))


def _is_newer(loaded: Player, present: Row) -> bool:
    """Whether the backup's credentials are the later ones, as on going back to an old database."""
    then, now = loaded.access_changed_at, present.get("access_changed_at")
    return then is not None and (now is None or then > now)


def _keep_links(present: list[Row], player_ids: set[int]) -> None:
    PasswordLink.objects.filter(player__in=player_ids).delete()
    PasswordLink.objects.bulk_create(PasswordLink(**row) for row in present)


def _common_spaces(present: Credentials) -> set[int]:
    """The ids of the spaces that both sides have. After a restore, an id can be another space's."""
    now = {(row["id"], row["created_at"]) for row in present.spaces if not row["erasing"]}
    return {pk for pk, made in Space.objects.values_list("pk", "created_at") if (pk, made) in now}


def _keep_roles(present: Credentials, player_ids: set[int]) -> None:
    """Keep who is an organiser or assistant now, in the spaces that both sides have."""
    spaces = _common_spaces(present)
    roles = {(row["space_id"], row["player_id"]): row["role"] for row in present.memberships}
    loaded = Membership.objects.filter(space__in=spaces, player__in=player_ids)
    for one in loaded.exclude(role=Role.MEMBER):
        if role := roles.get((one.space_id, one.player_id)):
            loaded.filter(pk=one.pk).update(role=role)
        else:
            one.delete()
    for (space_id, player_id), role in roles.items():
        if role != Role.MEMBER and space_id in spaces and player_id in player_ids:
            Membership.objects.update_or_create(
                space_id=space_id, player_id=player_id, defaults={"role": role}
            )


@everywhere()
def _keep_invitations(present: Credentials, made_at: datetime) -> None:
    """A personal link that was made since is not kept, as the restore undoes what led to it."""
    rows = [{"space_id": FIRST_SPACE_ID, **row} for row in present.invitations]
    spaces = _common_spaces(present) | {FIRST_SPACE_ID}
    codes = set(Invitation.objects.values_list("code", flat=True))
    kept = [
        row
        for row in rows
        if row["code"] in codes or (row["space_id"] in spaces and not row.get("player_id"))
    ]
    _keep_unrevoked(Invitation.objects.all(), kept, "code", made_at)
    for row in kept:
        Invitation.objects.filter(code=row["code"], used__lt=row["used"]).update(used=row["used"])


def _keep_sign_ons(present: list[Row], player_ids: set[int]) -> None:
    SocialAccount.objects.filter(user__in=player_ids).delete()
    SocialAccount.objects.filter(uid__in=[row["uid"] for row in present]).delete()
    SocialAccount.objects.bulk_create(SocialAccount(**row | {"id": None}) for row in present)


def _keep_unrevoked(
    loaded: models.QuerySet[Any], present: list[Row], secret: str, made_at: datetime
) -> None:
    """Leave the rows that both sides have, and add those that were made after the backup."""
    loaded.exclude(**{f"{secret}__in": [row[secret] for row in present]}).delete()
    table = loaded.model._base_manager
    secrets, ids = set(table.values_list(secret, flat=True)), set(table.values_list(flat=True))
    missing = [row for row in present if row[secret] not in secrets]
    later = [row for row in missing if row.get("created_at", made_at) >= made_at]
    next_id = max(ids | {row["id"] for row in later}, default=0) + 1
    for spare_id, row in enumerate(later, next_id):
        values = row | {"id": spare_id} if row["id"] in ids else row
        table.create(**values)
        table.filter(pk=values["id"]).update(**values)  # creating it may have set its time anew
    reset_sequences([loaded.model])
