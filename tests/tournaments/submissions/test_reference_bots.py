import gzip
import io
import zipfile
from importlib import import_module
from unittest.mock import Mock

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.cast import GAME, STARTER, active_version, program
from tests.tournaments.brackets.playing import run
from tests.tournaments.cli.test_client import home, report  # noqa: F401
from tournaments.brackets.running import controls
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.ladders.roster import update_rosters
from tournaments.members.roles import give_role
from tournaments.notices.models import Notice
from tournaments.organising import making
from tournaments.players.accounts import house_player
from tournaments.players.models import Player, Token
from tournaments.spaces.current import within
from tournaments.submissions import house, quotas
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.models import Bot, Version
from tournaments.submissions.references import choose, find_rival
from tournaments.submissions.uploads import submit

pytestmark = pytest.mark.sqlite_only

PAGE = f"/bots/{GAME}/house/merit/"
API = f"/api/v1/bots/{GAME}/house/merit"


def new_organiser(name):
    player = Player.objects.create_user(name)
    give_role(player, "organiser", by=None)
    return player


@pytest.fixture
def teacher(db):
    return new_organiser("teacher")


@pytest.fixture
def merit(teacher):
    return active_version(teacher, "merit", as_reference=True)


def upload(client, address="/api/v1/bots", name="merit", **fields):
    file = SimpleUploadedFile("main.py", STARTER.read_bytes())
    return client.post(address, {"game": GAME, "name": name, "file": file, **fields})


@pytest.mark.parametrize("address", ["/upload/", "/api/v1/bots"])
def test_it_is_the_houses_starts_hidden_and_uses_no_quota(teacher, client_of, address):
    assert upload(client_of(teacher), address, reference="true").status_code in (201, 302)
    shown = client_of(teacher).get(API).json()
    assert shown["bot"] == "house:merit"
    assert (shown["reference"], shown["on_ladders"], shown["watchable"]) == (True, False, False)
    assert [share(teacher).used for share in (quotas.uploads, quotas.bots, quotas.storage)] == [
        0
    ] * 3


@pytest.mark.parametrize("address", ["/upload/", "/api/v1/bots"])
def test_a_member_who_asks_for_one_is_refused_and_gets_no_bot(owner, client_of, address):
    assert upload(client_of(owner), address, reference="true").status_code == 403
    assert not Bot.objects.exists()
    assert "reference" not in client_of(owner).get("/upload/").text


def test_forgetting_the_option_does_not_put_its_next_version_on_the_ladders(merit, teacher, owner):
    with pytest.raises(ValidationError, match="house:merit is a reference bot"):
        submit(teacher, GAME, "Merit", program())
    assert str(submit(owner, GAME, "merit", program()).bot) == "owner/merit"


def test_it_never_becomes_a_version_of_a_house_bot_nor_the_other_way_round(teacher):
    active_version(house_player(), "greedy")
    with pytest.raises(ValidationError, match="one of the game's house bots"):
        submit(teacher, GAME, "Greedy", program(), as_reference=True)
    mine = active_version(teacher, "Expert", as_reference=True)
    house.submit_house_bots()
    assert list(Bot.objects.get(game=GAME, name__iexact="expert").versions.all()) == [mine]


def test_it_joins_and_leaves_the_ladders_as_the_organiser_says(ladder, merit, teacher, client_of):
    entered = ladder.ratings.filter(version=merit, entered=True)
    update_rosters()
    assert not ladder.ratings.exists()
    client = client_of(teacher)
    shown = client.patch(
        f"{API}/choices", {"on_ladders": True}, content_type="application/json"
    ).json()
    assert (shown["on_ladders"], shown["watchable"]) == (True, False)
    assert entered.exists()
    client.post(f"{PAGE}choices/", {"watchable": "on"})
    update_rosters()
    assert not entered.exists()
    assert Bot.objects.get().watchable


def test_only_a_reference_bot_can_be_hidden(owner, teacher, client_of):
    active_version(owner)
    address = f"/api/v1/bots/{GAME}/owner/bot/choices"
    answer = client_of(teacher).patch(address, {"on_ladders": False}, "application/json")
    assert "not a reference bot" in answer.text
    assert Bot.objects.get().on_ladders


def test_another_organiser_manages_it_once_its_uploader_is_gone(merit, teacher, client_of):
    client = client_of(new_organiser("head"))
    assert client.delete("/api/v1/members/teacher").status_code == 204
    client.post(f"{PAGE}v1/edit/", {"game": GAME, "name": "merit", "code": "print()"})
    assert upload(client, reference="true").json()["version"] == 3
    assert client.post(f"{API}/retire").status_code == 204
    assert client.post(f"{API}/versions/1/go-back").status_code < 300
    bot = Bot.objects.get()
    assert (bot.retired, bot.versions.get(status="active")) == (False, merit)


def test_it_is_not_retired_while_a_coming_gauntlet_needs_it(merit, teacher, client_of):
    bands = [{"name": "Pass", "mark": 50, "rival": "merit", "score": 0.5}]
    cup = create_from_values({"name": "Cup", "game": GAME, "bands": bands}, [], teacher)
    client = client_of(teacher)
    for address in (f"{API}/retire", f"{PAGE}retire/"):
        assert "is a rival in Cup" in client.post(address).text
    assert not Bot.objects.get().retired
    controls.cancel(cup, teacher)
    assert client.post(f"{API}/retire").status_code == 204


def test_the_organisers_are_told_when_it_is_rejected(teacher, owner, staff):
    version = submit(teacher, GAME, "merit", program(), as_reference=True)
    record_verdict(version, reason="It crashed.", log="")
    assert {notice.player for notice in Notice.objects.all()} == {teacher, staff}


def test_members_can_challenge_and_play_it_only_if_its_games_can_be_watched(
    merit, owner, client_of
):
    active_version(owner)
    client = client_of(owner)

    def answers():
        asked = {
            "challenges": {"game": GAME, "bot": "bot", "rival": "house:merit"},
            "tables": {"game": GAME, "bots": ["house:merit"]},
        }
        posts = (
            client.post(f"/api/v1/{to}", body, "application/json") for to, body in asked.items()
        )
        return [each.status_code == 201 for each in posts] + ["Challenge" in client.get(PAGE).text]

    assert answers() == [False] * 3
    choose(merit.bot, on_ladders=None, watchable=True)
    assert answers() == [True] * 3


@pytest.mark.parametrize("text", ["house:merit", "Merit", "teacher/merit"])
def test_a_rival_is_found_by_any_name_that_an_organiser_would_give_it(merit, text):
    assert find_rival(GAME, text) == merit.bot


def test_a_members_bot_is_no_rival(merit, owner):
    active_version(owner, "merit")
    with pytest.raises(ValidationError, match="no house or reference bot 'owner/merit'"):
        find_rival(GAME, "owner/merit")


def test_next_years_copy_has_it_ready_with_the_same_choices(merit, teacher):
    choose(merit.bot, on_ladders=True, watchable=None)
    with within(making.copy("next", "Next", teacher)):
        copied = Bot.objects.get(is_reference=True)
        assert (str(copied), copied.on_ladders, copied.watchable) == ("house:merit", True, False)
        assert copied.versions.get(status="active").source_id == merit.source_id


def test_the_spaces_export_has_its_source_but_no_house_bots(merit, teacher, client_of):
    active_version(house_player(), "greedy")
    export = client_of(teacher).get("/settings/export.zip").getvalue()
    sources = [
        name for name in zipfile.ZipFile(io.BytesIO(export)).namelist() if "sources/" in name
    ]
    assert [name.partition("sources/")[2] for name in sources] == [f"{GAME}/house/merit-v1.zip"]


def test_a_tournaments_download_keeps_its_games_and_its_digest_from_members(
    merit, owner, teacher, client_of
):
    active_version(owner)
    values = {"name": "Cup", "game": GAME, "deals": 1}
    controls.start(
        cup := create_from_values(values, ["owner/bot", "house:merit"], teacher), teacher
    )
    run(cup)
    member, address = client_of(owner), "/tournaments/cup/tournament.jsonl.gz"
    assert [each.get(address).status_code for each in (member, client_of(teacher))] == [403, 200]
    assert address not in member.get("/tournaments/cup/").text
    choose(merit.bot, on_ladders=None, watchable=True)
    download = gzip.decompress(member.get(address).getvalue()).decode()
    assert "house:merit" in download
    assert merit.source_id not in download


def test_the_command_uploads_one_and_waits_for_its_verdict(live_server, teacher, monkeypatch):
    def pass_its_check(_):
        record_verdict(Version.objects.get(), reason="", log="")

    clock = Mock(monotonic=int, sleep=pass_its_check)
    monkeypatch.setattr(import_module("tournaments.cli.submit"), "time", clock)
    report("login", live_server, typed=Token.objects.issue(teacher, "test"))
    sent = report("submit", STARTER, "--game", GAME, "--name", "merit", "--reference", "--wait")
    assert (sent["bot"], sent["status"]) == ("house:merit", "active")
