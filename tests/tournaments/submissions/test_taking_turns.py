"""How uploads share the check processes, and the limits that a check runs under."""

from datetime import timedelta

from django.utils import timezone

from engine.referee import Limits
from tests.support.cast import GAME, active_version, program
from tests.support.threads import all_at_once
from tournaments.brackets.entry.lineup import gather
from tournaments.brackets.models import Tournament
from tournaments.jobs.leases import claim
from tournaments.jobs.messages import queue_length
from tournaments.ladders.models import Ladder
from tournaments.submissions import checks
from tournaments.submissions.house import submit_house_bots
from tournaments.submissions.models import Submission, Version
from tournaments.submissions.tasks import check_submission
from tournaments.submissions.uploads import submit

GIVES_UP = "raise SystemExit"
NEEDS_A_SLOW_CLOCK = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "turn":
        assert message["time_ms"] >= 1000
        print(json.dumps({"action": message["legal"][0]}), flush=True)
"""


def upload(player, code=None):
    return submit(player, GAME, "bot", program(code)).submissions.latest("pk")


def status(row):
    row.refresh_from_db()
    return row.status


def tournament(slug="cup", **fields):
    return Tournament.objects.create(**{"slug": slug, "name": slug, "game": GAME} | fields)


def test_repeated_uploads_share_one_check(transactional_db, owner):
    uploads = [upload(owner, GIVES_UP) for _ in range(3)]
    assert queue_length("checks") == 1
    check_submission(uploads[0].pk)
    assert [(status(each), each.attempts) for each in uploads] == [
        ("done", 1),
        ("done", 0),
        ("done", 0),
    ]


def test_a_repeated_upload_keeps_its_own_place_and_time(owner):
    first = upload(owner)
    between = active_version(owner)
    submit(owner, GAME, "bot", first.version.source.unpacked())
    cup = tournament()
    cup.entrants.create(bot=between.bot)
    assert [check.version for check in gather(cup).checks] == [first.version]

    check_submission(first.pk)
    assert (status(first.version), status(between)) == ("active", "retired")
    assert gather(cup).entrants[0].version == first.version
    first.version.submissions.exclude(pk=first.pk).update(
        created_at=timezone.now() + timedelta(hours=1)
    )
    cup.deadline = timezone.now()
    assert gather(cup).entrants[0].version == between


def test_a_player_has_one_check_running_and_it_calls_the_next(
    transactional_db, owner, rival, redis
):
    first, second = upload(owner, GIVES_UP), upload(owner)
    theirs = upload(rival, GIVES_UP)
    running = claim(Submission, first.pk)
    check_submission(second.pk)
    check_submission(theirs.pk)
    assert (status(second), second.attempts, status(theirs)) == ("waiting", 0, "done")
    redis.flushall()
    checks.check(running)
    assert queue_length("checks") == 1


def test_of_checks_that_are_claimed_together_exactly_one_goes_on(transactional_db, owner):
    leases = [claim(Submission, upload(owner).pk) for _ in range(4)]
    assert sum(all_at_once(checks._takes_turn, leases)) == 1


def test_the_check_has_the_most_generous_limits_on_offer(owner, ladder):
    bot = upload(owner).version.bot
    ladder.row.update(memory_mb=2048)
    tournament(move_ms=1000)
    tournament("begun", status="running", move_ms=5000)
    tournament("other", game="hungry-monkey", reserve_ms=9000)
    Ladder.objects.create(slug="over", game=GAME, status="closed", memory_mb=8000)
    assert checks.check_limits(bot) == Limits(move_ms=1000, memory_mb=2048)


def test_a_bot_for_a_slow_tournament_gets_in_after_two_slow_games(owner, monkeypatch):
    monkeypatch.setattr(checks, "LONG_ENOUGH_SECONDS", 0)
    check_submission(upload(owner, NEEDS_A_SLOW_CLOCK).pk)
    assert Version.objects.get().status == "rejected"
    tournament(move_ms=1000)
    check_submission(upload(owner, NEEDS_A_SLOW_CLOCK).pk)
    assert Version.objects.get().status == "active"
    assert "after 2 slow games" in Version.objects.get().log


def test_a_house_bot_whose_check_was_parked_is_submitted_again(db):
    submit_house_bots()
    parked = Submission.objects.get(version__bot__game=GAME, version__bot__name="random")
    Submission.objects.filter(pk=parked.pk).update(status="parked")
    submit_house_bots()
    assert Submission.objects.count() == Version.objects.count() + 1
    check_submission(Submission.objects.latest("pk").pk)
    assert (status(parked.version), status(parked)) == ("active", "done")
