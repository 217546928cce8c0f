import json

import pytest
from django.apps import apps
from django.db.models import QuerySet

from engine.proof import verify_tournament
from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.support.members import put_on_list
from tests.tournaments.brackets.playing import download, run
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.erasure import deletion, records
from tournaments.erasure.deletion import delete_account
from tournaments.erasure.tasks import finish_deletions
from tournaments.jobs.leases import LeaseLostError, claim
from tournaments.ladders.lifecycle import close_ladder
from tournaments.matches.models import Match, Records, SeatLog
from tournaments.members.models import ClassList
from tournaments.players.models import Player, Token
from tournaments.submissions.models import Source
from tournaments.submissions.retiring import delete_sources, retire_bot

PASSWORD = "ripe bananas only"
CODE = "print('a trade secret')"


@pytest.fixture
def leaver(db):
    player = Player.objects.create_user("zebedee", password=PASSWORD, email="zebedee@a.test")
    return put_on_list(
        player, real_name="Zebedee Real", student_id="zebedee1", email="zebedee@b.test"
    )


@pytest.fixture
def cup(leaver, owner, rival, staff):
    def set_up(**values):
        players = [leaver, owner, rival, staff]
        bots = [str(active_version(p, "zebedees" if p == leaver else "bot").bot) for p in players]
        values = {"name": "Cup", "game": GAME, "deals": 1, "format": "round-robin"} | values
        return create_from_values(values, bots, staff)

    return set_up


def everything_stored():
    rows = [list(QuerySet(model).values()) for model in apps.get_models()]
    return str([rows, [list(stored.read()) for stored in Records.objects.all()]]).lower()


def test_all_that_is_personal_goes_and_rivals_keep_their_results(leaver, rival, ladder, client):
    theirs, rivals = active_version(leaver, "zebedees", CODE), active_version(rival)
    match = finish(ladder_match(ladder, theirs, rivals), first_wins=40)
    for seat in match.seats.all():
        SeatLog.objects.create(seat=seat, text=f"I am {seat.version.bot}")
    ClassList.objects.create(name="Class").players.add(leaver, rival)
    token = Token.objects.issue(leaver, "zebedee's laptop")
    standing = rivals.ratings.get(ladder=ladder).standing()

    client.force_login(leaver)
    address = f"/accounts/{leaver.pk}/delete/"
    assert "not your password" in client.post(address, {"password": "a guess"}).text
    assert client.post(address, {"password": PASSWORD}).url == "/"

    assert "zebedee" not in everything_stored()
    assert not Source.objects.filter(pk=theirs.source_id)
    assert Token.objects.holder(token) is None
    assert [log.text for log in SeatLog.objects.all()] == ["I am rival/bot"]
    assert list(ClassList.objects.get().players.all()) == [rival]
    assert [rating.version for rating in ladder.ratings.active()] == [rivals]
    assert rivals.ratings.get(ladder=ladder).standing() == standing
    assert f"deleted-{leaver.pk}/bot-" in client.get(match.get_absolute_url()).text
    theirs.bot.refresh_from_db()
    assert client.get(theirs.bot.get_absolute_url()).status_code == 200


def test_someone_who_uploaded_the_same_files_keeps_them(leaver, rival):
    active_version(leaver, code=CODE)
    copy = active_version(rival, code=CODE)
    delete_account(leaver)
    assert Source.objects.get(pk=copy.source_id).unpacked().files == {"main.py": CODE.encode()}


def test_the_files_go_if_that_other_player_has_deleted_theirs(leaver, rival):
    active_version(leaver, code=CODE)
    copy = active_version(rival, code=CODE)
    retire_bot(copy.bot, rival)
    delete_sources(rival, [copy])
    delete_account(leaver)
    assert not Source.objects.get(pk=copy.source_id).archive


def test_a_match_being_played_stores_nothing_and_a_final_goes_on_without_them(
    leaver, rival, ladder
):
    theirs, rivals = active_version(leaver), active_version(rival)
    close_ladder(ladder)
    lease = claim(Match, ladder_match(ladder, theirs, rivals).pk)
    delete_account(leaver)
    with pytest.raises(LeaseLostError), lease.finishing():
        pass
    assert [rating.version for rating in ladder.ratings.active()] == [rivals]


@pytest.mark.parametrize(
    ("format", "rounds"), [("round-robin", 1), ("double-elimination", 1), ("swiss", 9)]
)
def test_a_tournament_finishes_and_still_verifies(cup, leaver, staff, client, format, rounds):
    start(tournament := cup(format=format), staff)
    run(tournament, rounds=rounds)
    played = set(Match.objects.done())
    delete_account(leaver)
    assert run(tournament).status == "finished"
    assert played <= set(Match.objects.done())
    assert "zebedee" not in everything_stored()
    lines = download(client, tournament)
    assert len(json.loads(lines[-1])["standings"]) == 4
    assert verify_tournament(lines).bad == []


def test_a_tournament_that_has_not_started_starts_without_them(cup, leaver, staff):
    tournament = cup()
    delete_account(leaver)
    start(tournament, staff)
    assert tournament.entrants.count() == 3


def test_a_chore_renames_the_records_that_there_was_no_time_for(cup, leaver, staff, monkeypatch):
    start(tournament := cup(), staff)
    run(tournament)
    Match.objects.update(tournament=None)
    monkeypatch.setattr(records, "SECONDS_AT_ONCE", -1)
    delete_account(leaver)
    assert "zebedee" in everything_stored()
    for _ in range(3):
        finish_deletions()
    assert "zebedee" not in everything_stored()
    assert Records.objects.count() == Match.objects.count() == 6
    assert not Player.objects.exclude(clearing_below=None)


def test_a_chore_finishes_a_deletion_that_was_cut_short(leaver, rival, ladder, monkeypatch):
    match = ladder_match(ladder, active_version(leaver), active_version(rival))
    monkeypatch.setattr(deletion, "remove_traces", lambda player: None)
    delete_account(leaver)
    finish_deletions()
    assert Match.objects.get(pk=match.pk).status == "cancelled"


def test_staff_may_delete_any_account_but_the_last_of_staff(leaver, rival, staff, client):
    def deletes(asking, player):
        asking.set_password(PASSWORD)
        asking.save()
        client.force_login(asking)
        return client.post(f"/accounts/{player.pk}/delete/", {"password": PASSWORD})

    assert deletes(rival, leaver).status_code == 403
    assert "last staff account" in deletes(staff, staff).text
    assert client.post(f"/admin/players/player/{staff.pk}/delete/").status_code == 403
    assert deletes(staff, leaver).status_code == 302
    assert set(Player.objects.people()) == {rival, staff}
