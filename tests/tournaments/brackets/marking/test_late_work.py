"""Late uploads, more time, and marking again."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.tournaments.brackets.playing import advance_all
from tournaments.brackets.models import Attempt, Batch
from tournaments.erasure.deletion import delete_account
from tournaments.members.models import Change
from tournaments.members.teams.changing import make_team
from tournaments.players.models import Player
from tournaments.submissions.retiring import deletable_versions, retire_bot


def after(course, days):
    return (course.deadline + timedelta(days=days)).isoformat()


def test_late_work_costs_by_the_day_and_never_lowers_a_mark(course, marks):
    course.upload("better", "fair")
    course.upload("worse", "fair")
    course.upload("top", "strong")
    course.start(late_days=2, late_penalty=10)
    course.mark()
    course.upload("better", "strong", days=1.2)
    course.upload("worse", "weak", days=0.1)
    course.upload("top", "weak", days=0.1)
    course.upload("late", "fair", days=0.1)
    course.upload("too-late", "strong", days=2.1)
    assert course.mark().status == "finished"
    assert marks("band", "days_late", "penalty", "mark") == {
        "better": ("Merit", 2, 16, 64),
        "worse": ("Pass", 0, 0, 50),
        "top": ("Merit", 0, 0, 80),
        "late": ("Pass", 1, 5, 45),
        "too-late": (None, 0, 0, 0),
    }
    assert not Batch.objects.filter(attempt__owner__username="top", attempt__days_late=1).exists()


@pytest.mark.sqlite_only
def test_only_the_last_upload_of_a_late_day_counts(course, marks):
    course.upload("ada", "weak")
    course.start(late_days=2)
    course.upload("ada", "strong", days=1.1)
    course.mark()
    course.upload("ada", "fair", days=1.2)
    course.mark()
    assert marks("band", "mark") == {"ada": ("Pass", 40)}


def test_more_time_holds_nobody_up_and_serves_a_whole_team(course, marks, post, staff):
    ada, bob = map(Player.objects.create_user, ("ada", "bob"))
    make_team("red", [ada, bob], by=None)
    course.upload("cy", "fair")
    course.set_up()
    assert post("extend", player="red", until=after(course, 5)).status_code == 200
    post("start")
    assert course.mark().status == "finished"
    assert marks("mark") == {"ada": (0,), "bob": (0,), "cy": (50,)}

    delete_account(ada)  # the team keeps its time
    course.upload("bob", "strong", days=1)
    course.mark()
    assert marks("mark", "days_late")["bob"] == (80, 0)


@pytest.mark.sqlite_only
def test_a_time_that_has_passed_accepts_late_work(course, marks, post):
    course.upload("cy", "fair")
    course.upload("ada", "strong", days=0.5)
    course.upload("bob", "strong", days=1.2)
    course.start(late_days=1)
    course.mark()
    assert marks("mark") == {"ada": (72,), "bob": (0,), "cy": (50,)}
    for name in ("ada", "bob"):
        post("extend", player=name, until=after(course, 1.3))
    course.mark()
    assert marks("mark") == {"ada": (80,), "bob": (80,), "cy": (50,)}
    assert Change.objects.filter(kind=Change.Kind.DEADLINES).count() == 2

    delete_account(ada := Player.objects.get(username="ada"))
    assert marks("mark")[f"deleted-{ada.pk}"] == (80,)


def test_marking_again_plays_the_same_deals_and_the_old_mark_stands_meanwhile(course, marks, post):
    version = course.upload("ada", "fair")
    Player.objects.create_user("idle")
    course.start()
    course.mark()
    retire_bot(version.bot, version.bot.owner)
    assert not deletable_versions(version.bot.owner)
    assert "no working upload" in post("mark", player="idle").text

    assert post("mark", player="ada").status_code == 200
    advance_all()
    assert "being marked already" in post("mark", player="ada").text
    assert marks("mark", "final")["ada"] == (50, False)
    course.mark()
    old, new = Attempt.objects.all()
    assert (old.state, new.state, marks("mark", "final")["ada"]) == (
        "dropped",
        "marked",
        (50, True),
    )
    assert [one.match.seed for one in old.batches.all()] == [
        one.match.seed for one in new.batches.all()
    ]


@pytest.mark.sqlite_only
def test_after_the_release_an_upload_waits_for_its_cutoff(course, marks, post):
    course.upload("ada", "weak")
    course.start(late_days=2)
    course.mark()
    post("release")
    course.upload("ada", "strong", days=1.4)
    course.mark()
    assert marks("mark", "final") == {"ada": (0, False)}
    Attempt.objects.update(due_at=timezone.now())
    course.mark()
    assert marks("mark", "final") == {"ada": (64, True)}


@pytest.mark.sqlite_only
def test_an_upload_after_the_deals_are_public_gets_other_deals(course, marks, post):
    course.upload("ada", "strong")
    Player.objects.create_user("ill")
    course.start()
    course.mark()
    post("release")
    post("extend", player="ill", until=after(course, 9))
    course.upload("ill", "strong", days=2)
    post("mark", player="ill")
    course.mark()
    assert marks("mark") == {"ada": (80,), "ill": (80,)}
    seeds = list(Batch.objects.values_list("match__seed", flat=True))
    assert len(set(seeds)) == len(seeds)
