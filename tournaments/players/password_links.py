"""One-time links with which a player sets a password. They are handed out, so no mail is sent."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from tournaments.players.identities import disconnect, identity_of
from tournaments.players.models import PasswordLink, Player, digest_of

LIFETIME = timedelta(days=30)


@transaction.atomic
def issue_links(players: Sequence[Player], shared: Collection[int] = ()) -> None:
    """Give each player a new link in place of any other. Their passwords work until they use it.

    `shared` has the ids of those whose links organisers may see.
    """
    Player.objects.note_access_change(players)
    links = [
        PasswordLink(player=player, expires_at=timezone.now() + LIFETIME) for player in players
    ]
    for link in links:
        link.digest, link.shared = digest_of(link.code), link.player_id in shared
    PasswordLink.objects.bulk_create(
        links,
        update_conflicts=True,
        unique_fields=["player"],
        update_fields=["expires_at", "digest", "shared"],
    )


def working_link(player: Player) -> PasswordLink | None:
    link: PasswordLink | None = getattr(player, "password_link", None)
    return link if link and link.works else None


def has_way_in(player: Player) -> bool:
    return player.has_usable_password() or identity_of(player) is not None


def find_link(code: str) -> PasswordLink | None:
    return link_with_digest(digest_of(code.lower()))


def link_with_digest(digest: str) -> PasswordLink | None:
    link = PasswordLink.objects.select_related("player").filter(digest=digest).first()
    return link if link and link.works else None


def use_link(link: PasswordLink, password: str | None) -> bool:
    """Set or remove the password, and end the link. False if another request used it first."""
    if password is None:
        link.player.set_unusable_password()
    else:
        link.player.set_password(password)  # slow, so outside the transaction
    link.player.email = ""  # it may be a thief's, who could then reset the password by mail
    with transaction.atomic():
        Player.objects.lock_account(link.player_id)  # before the link, as a deletion does
        if ended := end(link):
            disconnect(link.player)
            link.player.access_is_shared = link.shared
            link.player.save(update_fields=["password", "email", "access_is_shared"])
    return ended


def end(link: PasswordLink) -> bool:
    """Make the link stop working. False if another request did so first."""
    deleted, _ = PasswordLink.objects.filter(digest=link.digest).delete()
    return bool(deleted)
