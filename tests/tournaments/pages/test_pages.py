import re
from urllib.parse import urljoin

import pytest
from django.apps import apps
from django.contrib import admin
from django.core.management import call_command
from django.urls import reverse

from tests.support.cast import GAME, active_version, finish, ladder_match
from tournaments.matches.models import Records, SeatLog
from tournaments.matches.packing import PackedRecords
from tournaments.submissions.models import Version

SECRET = "<script>secret</script>"


@pytest.fixture
def match(ladder, owner, rival):
    """The owner's source, check log, match log and fault all hold the secret."""
    version = active_version(owner, code=f"# {SECRET}")
    Version.objects.update(log=SECRET)
    match = finish(ladder_match(ladder, version, active_version(rival)), first_wins=30)
    fault = {"kind": "illegal", "deal": 0, "leg": 0, "at": 1, "explanation": SECRET}
    SeatLog.objects.create(seat=match.seats.get(version=version), text=SECRET, faults=[fault])
    return match


def test_a_bots_words_stay_text(match, owner, client_of):
    for address in (f"/bots/{GAME}/owner/bot/v1/", match.get_absolute_url()):
        page = client_of(owner).get(address).text
        assert "&lt;script&gt;secret" in page
        assert SECRET not in page


def test_every_link_that_the_public_can_follow_leads_to_a_page_without_secrets(match, client):
    Records.objects.create(match=match, packed=PackedRecords.of([]).encode())
    seen, waiting = set(), {"/", "/docs/", "/tools/"}
    while waiting:
        seen.add(address := waiting.pop())
        response = client.get(address, follow=True)
        assert response.status_code == 200, address
        if not response.streaming and response["Content-Type"].startswith("text/html"):
            assert "secret&lt;" not in response.text
            links = re.findall(r'(?:href|src)="(?!\w+:)([^"#?]+)', response.text)
            waiting |= {urljoin(address, link) for link in links} - seen
    assert {match.get_absolute_url(), f"/bots/{GAME}/owner/bot/", f"/docs/games/{GAME}.md"} < seen


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/docs/../pyproject.toml", 404),
        ("/ladders/chess/", 404),
        (f"/matches/{10**30}/", 404),
        (f"/matches/?before={10**30}", 200),
        (f"/bots/{GAME}/a%00b/c/", 400),
    ],
)
def test_a_strange_address_is_no_server_error(ladder, client, address, status):
    assert client.get(address).status_code == status


def test_staff_can_open_every_admin_page(match, staff, client_of):
    client = client_of(staff)
    for model in filter(admin.site.is_registered, apps.get_models()):
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert client.get(address).status_code == 200
        for row in model.objects.all()[:1]:
            assert client.get(f"{address}{row.pk}/change/").status_code == 200


def test_a_player_cannot_open_the_admin(owner, client_of):
    assert client_of(owner).get("/admin/", follow=True).status_code == 403


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out
