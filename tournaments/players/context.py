from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest

from tournaments.players import first_admin
from tournaments.players.models import Player

WAYS_IN = ("/accounts/", "/join/")


def account_options(request: HttpRequest) -> dict[str, object]:
    """Template context that says which ways to sign in or up are on offer."""

    def must_choose_password() -> bool:
        visitor = getattr(request, "user", None)
        return isinstance(visitor, Player) and first_admin.must_choose_password(visitor)

    return {
        "sign_on": settings.SIGN_ON and settings.SIGN_ON.name,
        "passwords_for_staff_only": settings.PASSWORDS_FOR_STAFF_ONLY,
        "sends_mail": settings.SENDS_MAIL,
        "way_back": _way_back(request),
        "must_choose_password": must_choose_password,
        "any_restored": Player.objects.restored().exists,
    }


def _way_back(request: HttpRequest) -> str:
    """The query by which a link to sign in or up leads back. allauth checks that it is safe."""
    page = ""
    if request.path.startswith(WAYS_IN):
        page = request.GET.get("next", "")
    elif request.method == "GET" and request.resolver_match and request.path != "/":
        page = request.get_full_path()
    return f"?{urlencode({'next': page}, safe='/')}" if page else ""
