"""Keeping an archived space as it is."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from tournaments.spaces.addresses import needs_no_space
from tournaments.spaces.current import current_space
from tournaments.web.refusals import refusal

# By the names of their addresses, what must work in an archived space too.
STILL_ALLOWED = {
    *("reopen", "copy", "erase", "erase-kept-names", "gradebook"),
    *("members", "member", "remove-member", "leave-space", "add_member", "remove_member"),
    *("make-watch-link", "revoke-watch-link", "make_watch_link", "revoke_watch_link"),
    # These belong to the server, though they have addresses in the first space.
    *("spaces", "space", "make_space", "change_space", "erase_space"),
    *("tokens", "make_token", "revoke_token", "mark_read"),
    *("retire-game", "bring-back-game", "retire_by_api", "bring_back_by_api"),
}


def why_read_only() -> str:
    space = current_space()
    return f"{space} is archived, so nothing in it can change." if space.is_archived else ""


class RefuseChanges(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if request.method in ("GET", "HEAD", "OPTIONS") or needs_no_space(request.path):
            return None
        assert request.resolver_match
        if request.resolver_match.url_name not in STILL_ALLOWED and (reason := why_read_only()):
            return refusal(request, 409, reason)
        return None
