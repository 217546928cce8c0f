import re

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.tournaments.ladders.driving import board, words
from tournaments.challenges.challenging import challenge
from tournaments.ladders.models import Ladder, Rating
from tournaments.members.models import ClassList


@pytest.mark.parametrize(
    ("address", "marked"),
    [("/", []), (f"/ladders/{GAME}/", ["Leaderboards"]), ("/docs/ratings.md", ["Manual"])],
)
def test_the_header_marks_the_section_of_the_page(ladder, client, address, marked):
    header = client.get(address).text.partition("</header>")[0]
    assert re.findall(r'aria-current="true">(\w+)', header) == marked


def test_only_staff_are_shown_the_staffs_pages(owner, staff, client_of):
    assert "/operations/" in client_of(staff).get("/").text
    assert "/operations/" not in client_of(owner).get("/").text


def test_the_page_for_a_server_error_needs_no_request_and_no_database():
    assert "Something broke" in render_to_string("500.html")


def test_more_ladders_bots_and_matches_cost_the_home_page_no_more_queries(
    ladder, owner, rival, client
):
    def queries_with(name):
        another = Ladder.objects.create(slug=name, game=GAME, deals=500)
        versions = active_version(owner, name), active_version(rival, name)
        for each in ladder, another:
            finish(ladder_match(each, *versions), first_wins=30)
            board(each)
        Rating.objects.update(imprecise=False)
        with CaptureQueriesContext(connection) as queries:
            assert f"owner/{name}" in words(client.get("/"))
        return len(queries)

    assert queries_with("first") == queries_with("second") == queries_with("third")


def test_a_challenge_is_called_so_and_tells_a_bots_versions_apart(ladder, owner, client):
    old, new = active_version(owner), active_version(owner)
    match = finish(challenge(owner, new, old), first_wins=30, count=lambda match: None)
    assert "owner/bot v2 60% owner/bot v1 40% Challenge (unrated)" in words(client.get("/matches/"))
    assert "Challenge (unrated)" in client.get(match.get_absolute_url()).text


def test_the_account_page_leads_to_the_editor_and_shows_a_paused_bot(
    ladder, owner, rival, client_of
):
    client = client_of(owner)
    assert "Open the editor" in client.get("/account/").text
    match = ladder_match(ladder, own := active_version(owner), active_version(rival))
    assert "paused" not in client.get("/account/").text
    own.ratings.update(paused_by=match)
    assert "paused" in client.get("/account/").text


def test_a_class_page_starts_a_tournament_with_the_class_chosen(owner, staff, client_of):
    (class_list := ClassList.objects.create(name="7B")).players.add(owner)
    client = client_of(staff)
    link = re.search(r'/tournaments/new/\?[^"]+', client.get(f"/classes/{class_list.pk}/").text)
    assert f'<option value="{class_list.pk}" selected>7B' in client.get(link[0]).text
