import socket
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.functions import Now
from django.test.utils import CaptureQueriesContext
from prometheus_client.parser import text_string_to_metric_families

from tests.support.cast import GAME, active_version, ladder_match, program
from tests.support.hosts import a_host, rewritten
from tournaments.jobs.leases import claim, work_on
from tournaments.jobs.models import Host
from tournaments.matches.models import Match
from tournaments.players.models import Token
from tournaments.storage.redis_client import redis_client
from tournaments.submissions.models import Submission
from tournaments.submissions.uploads import submit
from tournaments.tables.models import Table

SECRET = "sixteen-letters-or-more"


@pytest.fixture
def trouble(ladder, owner, rival):
    """A parked check, and a match each that is parked, stranded, stuck and done."""
    a_host(python=[])
    submit(owner, GAME, "new", program()).submissions.update(status="parked", error="<b>no</b>")
    own, other = active_version(owner), active_version(rival)
    ladder_match(ladder, own, rewritten(active_version(rival, "rusty"), "rust", ["rand"]))
    parked, stuck, done = (ladder_match(ladder, own, other).pk for _ in range(3))
    Match.objects.filter(pk=parked).update(status="parked", attempts=8, error="OSError: no luck")
    Match.objects.filter(pk=stuck).update(
        status="running", host="attic", due_at=Now() - timedelta(minutes=1)
    )
    Match.objects.update(created_at=Now() - timedelta(minutes=5))

    def finish(lease):
        with lease.finishing():
            pass

    work_on(Match, done, finish)
    return parked


def samples(response):
    families = text_string_to_metric_families(response.text)
    return {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in families
        for sample in family.samples
    }


def test_staff_see_what_is_wrong_and_why(trouble, staff, client_of):
    Host.objects.create(name="gone", reported_at=Now() - timedelta(minutes=5))
    page = client_of(staff).get("/operations/").text
    for words in ("OSError: no luck", "&lt;b&gt;no", "python, rust with rand", "stuck", "silent"):
        assert words in page
    assert "5 min" in page
    assert "held by attic" in page


def test_running_jobs_are_listed_by_host(ladder, owner, rival, staff, client_of):
    match = ladder_match(ladder, active_version(owner), active_version(rival))
    claim(Match, match.pk)
    listed = client_of(staff).get("/operations/").text.partition("Running now")[2]
    assert socket.gethostname() in listed
    assert str(match) in listed


def test_a_table_has_waited_since_its_last_move(owner, staff, client_of):
    Table.objects.create(player=owner, game=GAME, players=2, seat=0, queue="tables")
    Table.objects.update(
        created_at=Now() - timedelta(days=1), moved_at=Now() - timedelta(minutes=1)
    )
    assert (
        59
        < samples(client_of(staff).get("/metrics"))["arena_longest_wait_seconds", "tables"]
        < 3600
    )


def test_staff_retry_one_parked_job_or_all(trouble, staff, client_of):
    client = client_of(staff)
    client.post("/operations/retry/", {"model": "matches.match", "job": trouble})
    assert Match.objects.values_list("status", "attempts").get(pk=trouble) == ("waiting", 0)
    assert Submission.objects.filter(status="parked").exists()
    assert "1 job will be tried again" in client.post("/operations/retry/", follow=True).text
    assert not Submission.objects.filter(status="parked").exists()
    assert client.post("/operations/retry/", {"model": "a", "job": "b"}).status_code == 400


def test_metrics_tell_of_queues_hosts_and_work_done(trouble, staff, client_of):
    found = samples(client_of(staff).get("/metrics"))
    for status in ("waiting", "running", "parked"):
        assert found["arena_jobs", "ladders", status] == 1
    assert found["arena_jobs_stranded", "ladders"] == 1
    assert found["arena_longest_wait_seconds", "ladders"] >= 299
    assert found["arena_job_attempts_total", "done", "ladders"] == 1
    assert found["arena_hosts", "working"] == found["arena_redis_up",] == 1


def test_metrics_are_for_staff_and_the_bearer_of_their_token(client, owner, staff, settings):
    def status(token):
        return client.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code

    assert status("") == status(SECRET) == client.get("/metrics").status_code == 401
    settings.METRICS_TOKEN = SECRET
    assert status(SECRET) == status(Token.objects.issue(staff, "test")) == 200
    assert status("é") == status(Token.objects.issue(owner, "test")) == 401


def test_no_query_reads_the_matches_that_are_done(trouble, staff, client_of):
    client = client_of(staff)
    with CaptureQueriesContext(connection) as queries:
        client.get("/metrics")
        client.get("/operations/")
    of_matches = [each["sql"] for each in queries if 'FROM "matches_match"' in each["sql"]]
    assert of_matches
    for sql in of_matches:
        assert '"status"' in sql.partition("WHERE")[2] or '"id" IN' in sql
        assert "'done'" not in sql


def test_both_still_answer_when_redis_does_not(staff, client_of, settings, request):
    client = client_of(staff)
    settings.REDIS_URL = f"unix://{settings.DATA_FOLDER.path}/none.sock"
    redis_client.cache_clear()
    request.addfinalizer(redis_client.cache_clear)
    assert "Redis does not answer" in client.get("/operations/").text
    assert samples(client.get("/metrics"))["arena_redis_up",] == 0
