"""Letting the holder of a tournament's invitation link sign up."""

from django.urls import Resolver404, resolve
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from tournaments.brackets.models import Entry, Tournament


def is_open_invitation(path: str) -> bool:
    try:
        route = resolve(path)
    except Resolver404:
        return False
    if route.url_name != "tournament-invitation":
        return False
    tournament = Tournament.objects.filter(slug=route.kwargs["slug"]).first()
    if not tournament or tournament.entry != Entry.INVITATION or not tournament.awaits_start:
        return False
    in_time = tournament.entry_ends is None or timezone.now() < tournament.entry_ends
    return in_time and constant_time_compare(route.kwargs["code"], tournament.invitation)
