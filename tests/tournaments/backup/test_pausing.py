"""What began before a restore, on a host that did not stand aside, writes nothing after it."""

from contextlib import closing

import pytest
from django.conf import settings
from django.db import OperationalError, connection

from tests.support.cast import active_version, ladder_match
from tests.support.hosts import a_host
from tournaments.backup import BackupError, pausing, restore, save
from tournaments.challenges.tasks import play_challenge
from tournaments.jobs.leases import LeaseLostError, claim
from tournaments.jobs.models import Host
from tournaments.matches.models import Match
from tournaments.serving.restore_watcher import is_outdated, is_over

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def match(ladder, owner, rival):
    return ladder_match(ladder, active_version(owner), active_version(rival))


@pytest.mark.sqlite_only
def test_a_job_that_was_running_waits_again_and_its_worker_can_store_nothing(match, file):
    a_host(python=[])
    lease, made_at = claim(Match, match.pk), pausing.tables_made_at()
    save(file)
    assert not is_outdated(made_at)
    restore(file, replace=True, save_first=False)
    assert is_over()
    assert is_outdated(made_at)
    with pytest.raises(LeaseLostError), lease.finishing():
        pass
    assert Match.objects.values_list("status", "attempts").get() == ("waiting", 0)
    assert not Host.objects.exists()


def test_an_old_message_or_lease_leaves_alone_the_job_that_now_has_its_id(match):
    old = claim(Match, match.pk)
    Match.objects.update(status="waiting", lease=None, created_at="2020-01-01T00:00Z")
    play_challenge(match.pk)
    old.postpone("The connection was cut.")
    assert Match.objects.values_list("status", "attempts").get(pk=match.pk) == ("waiting", 1)


def test_no_other_connection_lives_through_a_restore(monkeypatch):
    monkeypatch.setattr(pausing, "PATIENCE_SECONDS", 0.2)
    with closing(connection.copy()) as frozen:
        frozen.cursor().execute("BEGIN")
        frozen.cursor().execute("SELECT 1 FROM players_player")
        if settings.ON_POSTGRESQL:
            with pausing.sole_transaction(), pytest.raises(OperationalError):
                frozen.cursor().execute("DELETE FROM players_player")
        else:
            with pytest.raises(BackupError, match="Another program"), pausing.sole_transaction():
                pass
    assert not pausing.is_restoring()
