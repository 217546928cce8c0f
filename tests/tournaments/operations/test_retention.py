from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db.models.functions import Now

from tests.support.cast import GAME, active_version, finish, ladder_match
from tournaments.brackets.models import Tournament
from tournaments.celery import app
from tournaments.jobs.models import Host
from tournaments.ladders.models import Rating, RatingChange
from tournaments.matches.models import Match, Records, Seat, SeatLog
from tournaments.operations import retention, tasks
from tournaments.tables.models import Table


def tidy(megabytes=2000):
    tasks.tidy(30, megabytes)


def days_ago(days):
    return Now() - timedelta(days=days)


@pytest.fixture(autouse=True)
def tiny_batches(monkeypatch):
    monkeypatch.setattr(retention, "DELETED_AT_ONCE", 2)
    monkeypatch.setattr(retention, "MEASURED_AT_ONCE", 2)
    monkeypatch.setattr(retention, "PAUSE_SECONDS", 0)


@pytest.fixture
def played(ladder, owner, rival):
    versions = active_version(owner), active_version(rival)

    def played(days=0, kilobytes=1, **fields):
        """Half of its size is records, and half a log."""
        match = finish(ladder_match(ladder, *versions), first_wins=30)
        Records.objects.create(match=match, packed=bytes(kilobytes * 512))
        SeatLog.objects.create(seat=match.seats.first(), text="x" * kilobytes * 512)
        Match.objects.filter(pk=match.pk).update(finished_at=days_ago(days), **fields)
        return match.pk

    return played


def kept():
    records = set(Records.objects.values_list("match", flat=True))
    assert records == set(SeatLog.objects.values_list("seat__match", flat=True))
    return records


def test_old_records_and_logs_go_and_results_stay(played, client):
    old, young = [played(days=31) for _ in range(5)], played(days=29)

    def results():
        return [list(model.objects.values()) for model in (Match, Seat, Rating, RatingChange)]

    before = results()
    tidy()
    assert kept() == {young}
    assert results() == before
    assert client.get(f"/matches/{old[0]}/").status_code == 200


def test_the_schedulers_settings_hold_whatever_the_worker_has(played, settings):
    settings.RETENTION_DAYS = settings.RETENTION_MB = 1
    _, young = played(days=31), played(days=29, kilobytes=2000)
    tasks.tidy(*app.conf.beat_schedule[tasks.tidy.name]["args"])
    assert kept() == {young}


def test_the_oldest_go_until_the_rest_fit(played):
    matches = [played(kilobytes=300) for _ in range(6)]
    tidy(megabytes=1)
    assert kept() == set(matches[-3:])


def test_a_tournaments_matches_and_one_that_paused_a_bot_stay_and_take_no_room(played):
    cup = Tournament.objects.create(slug="cup", name="Cup", game=GAME)
    played(days=400)
    small = played()
    final, held = (played(400, 2000, tournament=cup, held=held) for held in (False, True))
    last_straw = played(400, 2000)
    Rating.objects.update(paused_by=last_straw)
    tidy(megabytes=1)
    assert kept() == {small, final, held, last_straw}

    Rating.objects.update(paused_by=None)
    tidy()
    assert last_straw not in kept()


def test_old_tables_expired_sessions_and_silent_hosts_go(owner):
    for name, days in [("old", 31), ("new", -1)]:
        Session.objects.create(session_key=name, expire_date=days_ago(days))
        Host.objects.create(name=name, reported_at=days_ago(days))
        Table.objects.create(
            player=owner, game=GAME, players=2, seat=0, seed=name, moved_at=days_ago(days)
        )
    tidy()
    assert Session.objects.get().pk == Host.objects.get().name == Table.objects.get().seed == "new"
