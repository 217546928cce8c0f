"""What happens to bots, ratings, entries and marks as people join and leave."""

import math
import zipfile
from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone

from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.support.spaces import make_space
from tests.tournaments.brackets.classroom import enrol, marks
from tests.tournaments.brackets.playing import run
from tournaments.backup import restore, save
from tournaments.brackets.entry.entries import enter_own
from tournaments.brackets.entry.lineup import gather
from tournaments.brackets.models import Tournament
from tournaments.brackets.running.starting import start
from tournaments.erasure.deletion import delete_account
from tournaments.members import roles
from tournaments.members.models import Change
from tournaments.members.teams.changing import change_team, make_team
from tournaments.notices.models import Notice
from tournaments.organising import erasing, making
from tournaments.players.models import Player
from tournaments.spaces.current import within
from tournaments.spaces.models import Space
from tournaments.submissions.models import Bot, Source
from tournaments.teams.models import Team, TeamMember, TeamRules


def playing(ladder):
    return sorted(str(rating.version.bot) for rating in ladder.ratings.filter(entered=True))


def entered(tournament):
    tournament.refresh_from_db()
    return sorted(map(str, gather(tournament).bots))


def test_a_joiners_own_bots_stop_playing_until_they_leave(staff, red, ada, cy, ladder, cup, send):
    own = active_version(cy)
    finish(ladder_match(ladder, active_version(ada), own), 30)
    enter_own(cup, cy, own.bot)
    send(staff, "PATCH", "teams/red", players=["ada", "bob", "cy"])
    assert playing(ladder) == entered(cup) == ["red/bot"]
    assert ladder.ratings.get(version=own).matches == 1
    assert "cy/bot is retired" in Notice.objects.get(player=cy).text
    version = f"bots/{GAME}/cy/bot/versions/1"
    assert send(cy, "GET", f"{version}/source").status_code == 200
    assert "only its bots play" in send(cy, "POST", f"{version}/go-back").text
    assert send(cy, "POST", "tournaments/cup/enter", bot="cy/bot").status_code == 422
    send(staff, "PATCH", "teams/red", players=["ada", "bob"])
    send(cy, "POST", f"{version}/go-back")
    assert playing(ladder) == entered(cup) == ["cy/bot", "red/bot"]


def test_nobody_loses_a_bot_that_was_in_time_by_joining_after_the_deadline(staff, cy, cup, send):
    active_version(cy)
    Tournament.objects.update(deadline=timezone.now())
    assert "where entry has closed" in send(staff, "POST", "teams", name="b", players=["cy"]).text
    assert entered(cup) == ["cy/bot"]
    assert not Team.objects.exists()


def test_a_team_keeps_its_bots_until_the_last_member_goes(staff, red, ada, cy, ladder, cup, send):
    version = active_version(ada)
    finish(ladder_match(ladder, version, active_version(cy)), 30)
    send(staff, "PATCH", "teams/red", players=["bob"])
    assert playing(ladder) == entered(cup) == ["cy/bot", "red/bot"]
    assert send(ada, "GET", f"bots/{GAME}/red/bot/versions/1/source").status_code == 403
    send(staff, "DELETE", "teams/red")
    assert playing(ladder) == entered(cup) == ["cy/bot"]
    assert ladder.ratings.get(version=version).matches == 1
    send(staff, "PATCH", "teams/red", players=["ada"])
    send(ada, "POST", f"bots/{GAME}/red/bot/versions/1/go-back")
    assert playing(ladder) == ["cy/bot", "red/bot"]


def test_more_time_for_one_member_is_the_teams(staff, red, ada, bob, cy, cup, send):
    Tournament.objects.update(deadline=timezone.now() - timedelta(hours=1))
    send(staff, "POST", "tournaments/cup/extend", player="ada", until="2900-01-01T00:00Z")
    active_version(bob), active_version(cy)
    assert entered(cup) == ["red/bot"]
    assert send(bob, "POST", "tournaments/cup/enter", bot="bot").status_code == 200
    [deadline] = send(bob, "GET", "deadlines").json()
    assert "2900-01-01" in str(deadline)


def test_marks_have_a_row_for_each_person_as_the_teams_were_at_the_start(
    staff, red, ada, bob, cy, cup, send, client_of
):
    make_team("blue", [enrol("di"), enrol("ed")], by=None)
    active_version(ada), active_version(cy)
    start(cup, staff)
    send(staff, "PATCH", "teams/red", players=["ada"])
    delete_account(ada)
    run(cup)
    rows = marks(client_of(staff))
    assert {name: (row["team"], row["bot"], row["rank"]) for name, row in rows.items()} == {
        "Pupil cy": ("", "cy/bot", 1),
        "Pupil ada": ("red", "red/bot", 2),
        "Pupil bob": ("red", "red/bot", 2),
        "Pupil di": ("blue", None, None),
        "Pupil ed": ("blue", None, None),
    }
    assert (rows["Pupil ada"]["note"], rows["Pupil bob"]["played"]) == ("Account deleted", 1)
    assert len(client_of(staff).get("/tournaments/cup/results.json").json()) == 3
    assert len(client_of(cy).get("/tournaments/cup/standings.json").json()) == 2


def test_a_teams_source_outlasts_one_account_and_goes_with_the_last(red, ada, bob, send):
    version = active_version(ada)
    delete_account(ada)
    shown = send(bob, "GET", f"bots/{GAME}/red/bot/versions/1").json()
    assert (shown["status"], shown["uploader"]) == ("active", f"deleted-{ada.pk}")
    assert Source.objects.get(pk=version.source_id).archive
    delete_account(bob)
    assert not Source.objects.filter(pk=version.source_id).exists()
    assert str(Bot.objects.get()).startswith(f"deleted-{red.pk}/bot-")
    assert not Change.objects.filter(text__contains="team red").exists()


@pytest.fixture
def club(staff, ada, bob):
    with within(space := make_space("club", ada, bob, games=[GAME])):
        make_team("red", [ada, bob], by=None)
        TeamRules.objects.create(size=3, until=timezone.now())
        active_version(ada)
        yield space


def test_removal_from_the_space_ends_a_place_in_the_team(club, staff, ada, bob):
    roles.remove_member(ada, by=staff)
    assert [place.player for place in Team.objects.get().members.all()] == [bob]
    assert not Bot.objects.get().retired
    roles.remove_member(bob, by=staff)
    assert Bot.objects.get().retired


def test_a_spaces_download_copy_and_erasure_cover_its_teams(club, staff, send, monkeypatch):
    download = zipfile.ZipFile(BytesIO(send(staff, "GET", "spaces/club/export.zip").getvalue()))
    assert download.read("teams.csv").split()[1:] == [b'"red","ada"', b'"red","bob"']
    assert download.read("versions.csv").split(b"\n")[1].strip().endswith(b',"ada"')
    assert f"sources/{GAME}/red/bot-v1.zip" in download.namelist()
    with within(making.copy("next", "Next", staff)):
        assert not Team.objects.exists()
        assert (TeamRules.current().size, TeamRules.current().until) == (3, None)
    Space.objects.filter(pk=club.pk).update(archived_at=timezone.now())
    erasing.erase()
    monkeypatch.setattr(erasing, "SECONDS_AT_ONCE", math.inf)
    erasing.delete_erased_rows()
    assert not Player.objects.exclude(team_name="").exists()
    assert Player.objects.people().count() == 3


@pytest.mark.django_db(transaction=True)
@pytest.mark.sqlite_only
def test_a_backup_brings_back_teams_as_they_were(red, staff, ada, bob, tmp_path):
    active_version(bob)
    unused = make_team("blue", [enrol("cy")], by=None)
    save(file := tmp_path / "backup.zip")
    change_team(red, "other", [], by=staff)
    change_team(unused, players=[], by=staff)
    restore(file, replace=True, save_first=False)
    places = TeamMember.objects.order_by("player__username")
    assert list(map(str, places)) == ["ada in red", "bob in red", "cy in blue"]
    assert Bot.objects.get(retired=False).versions.get().uploader == bob
    assert not Player.objects.restored().exists()
