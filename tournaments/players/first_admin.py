"""The first admin, who signs in with a password that the arena prints as it starts.

A log may keep that password for ever, so it works once. It is the code of the admin's password
link, and the account has no password of its own until the admin chooses one.
"""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Q
from django.utils.crypto import constant_time_compare

from tournaments.players import password_links
from tournaments.players.models import PasswordLink, Player

NAME = "admin"


def create() -> None:
    """Create the first admin, unless the arena has staff or the name is taken."""
    if not Player.objects.filter(Q(is_staff=True) | Q(username__iexact=NAME)):
        Player.objects.create_user(NAME, is_staff=True)


def must_choose_password(player: Player) -> bool:
    return player.username == NAME and player.is_staff and not player.has_usable_password()


def one_time_password() -> str | None:
    """The password to print, if one is needed. It stays the same until it is used or expires."""
    admin = _waiting_admin()
    if admin is None:
        return None
    if not password_links.working_link(admin):
        password_links.issue_links([admin])
    return _as_password(PasswordLink.objects.get(player=admin))


def use_one_time_password(username: str, password: str) -> Player | None:
    """The admin, if these are their name and one-time password, which then ends."""
    admin = _waiting_admin() if username.lower() == NAME else None
    link = password_links.working_link(admin) if admin else None
    if link and constant_time_compare(password, _as_password(link)) and password_links.end(link):
        return admin
    return None


def _waiting_admin() -> Player | None:
    """The first admin, if they still need the password.

    None once other staff can hand them a link.
    """
    with_password = Player.objects.staff().exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    if with_password.exclude(last_login=None).exists():
        return None
    admin = Player.objects.staff().filter(username=NAME).first()
    return admin if admin and must_choose_password(admin) else None


def _as_password(link: PasswordLink) -> str:
    return link.code.replace("-", "")
