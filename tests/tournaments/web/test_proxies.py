from ipaddress import ip_network

import pytest
from django.http import HttpResponse

from tournaments.web.proxies import trust_own_proxies


@trust_own_proxies
def view(request):
    return HttpResponse(f"{request.scheme} {request.META['REMOTE_ADDR']}")


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "seen"),
    [
        ("10.0.0.1", "203.0.113.9", "https 203.0.113.9"),
        ("::ffff:10.0.0.1", "2001:db8::9", "https 2001:db8::9"),
        ("10.0.0.1", "198.51.100.1, 203.0.113.9", "https 203.0.113.9"),  # the first is forged
        ("10.0.0.1", "203.0.113.9, 10.0.0.2", "https 203.0.113.9"),
        ("10.0.0.1", "198.51.100.1, unknown", "https 10.0.0.1"),
        ("203.0.113.9", "198.51.100.1", "http 203.0.113.9"),
        ("127.0.0.1", "198.51.100.1", "http 127.0.0.1"),
    ],
)
def test_only_a_listed_proxy_is_believed(rf, settings, peer, forwarded_for, seen):
    settings.PROXIES = [ip_network("10.0.0.0/24")]
    headers = {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https"}
    assert view(rf.get("/", REMOTE_ADDR=peer, headers=headers)).text == seen


def test_a_proxy_that_is_not_listed_is_told_so_rather_than_redirected_for_ever(rf, settings):
    settings.SECURE_SSL_REDIRECT = True
    request = rf.get("/", REMOTE_ADDR="10.0.0.1", headers={"X-Forwarded-Proto": "https"})
    assert "10.0.0.1. Add it to ARENA_PROXIES" in view(request).text
