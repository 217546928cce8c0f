"""Signing in or up leads back to the page that the visitor was on."""

import html
import re

import pytest

from tournaments.players.models import Player

PASSWORD = "ripe bananas only"
SIGN_IN = {"login": "known", "password": PASSWORD}
SIGN_UP = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
PAGE = "/docs/accounts.md?a=1&b=%22"


@pytest.fixture(autouse=True)
def known(db):
    Player.objects.create_user("known", password=PASSWORD)


def header_link(client, page, text):
    return html.unescape(re.search(rf'href="([^"]*)">{text}<', client.get(page).text)[1])


@pytest.mark.parametrize(
    ("clicks", "fields"),
    [
        (["Sign in"], SIGN_IN),
        (["Sign up"], SIGN_UP),
        (["Sign in", "Sign up", "Sign up"], SIGN_UP),
        (["Sign up", "Sign in", "Sign in"], SIGN_IN),
    ],
)
def test_the_headers_links_lead_back(client, clicks, fields):
    page = PAGE
    for text in clicks:
        page = header_link(client, page, text)
    assert client.post(page, fields).url == PAGE


@pytest.mark.parametrize(
    "page", ["/", "/nowhere/", "/join/used-link/", "/accounts/signup/?next=//elsewhere.invalid/"]
)
def test_no_link_leads_to_another_site_or_a_dead_end(client, page):
    assert client.post(header_link(client, page, "Sign in"), SIGN_IN).url == "/account/"
