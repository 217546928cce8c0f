import random
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from engine.programs import Program
from tests.support.cast import GAME, active_version, ladder_match, program
from tests.support.threads import all_at_once
from tournaments.brackets.models import Tournament
from tournaments.challenges.challenging import challenge
from tournaments.ladders.lifecycle import close_ladder
from tournaments.ladders.reactivation import reactivate
from tournaments.ladders.roster import update_rosters
from tournaments.players.accounts import house_player
from tournaments.submissions import quotas
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.models import Bot, Source, Submission, Version
from tournaments.submissions.retiring import deletable_versions, delete_sources, retire_bot
from tournaments.submissions.uploads import submit
from tournaments.tables.playing import open_table


def heavy(seed):
    """Two of these fit in a megabyte, and three do not."""
    data = random.Random(seed).randbytes(400_000)
    return Program({"main.py": b"pass", "weights": data}, "main.py")


def statuses():
    return list(Version.objects.order_by("pk").values_list("status", flat=True))


@pytest.mark.parametrize(
    ("setting", "most", "code"),
    [
        ("UPLOADS_PER_HOUR", 2, "rate"),
        ("BOTS_PER_PLAYER", 2, "bots"),
        ("STORAGE_MB_PER_PLAYER", 1, "storage"),
    ],
)
def test_uploads_at_the_same_moment_do_not_pass_a_limit(
    transactional_db, owner, settings, setting, most, code
):
    setattr(settings, setting, most)

    def refusal(number):
        try:
            submit(owner, GAME, f"bot{number}", heavy(number))
        except ValidationError as error:
            return error.code

    assert list(filter(None, all_at_once(refusal, range(6)))) == [code] * 4
    assert (Bot.objects.count(), Source.objects.count()) == (2, 2)


def test_the_house_has_no_limits(db, settings):
    settings.UPLOADS_PER_HOUR = settings.BOTS_PER_PLAYER = settings.STORAGE_MB_PER_PLAYER = 1
    for number in range(3):
        submit(house_player(), GAME, f"bot{number}", heavy(number))
    assert Bot.objects.count() == 3


def test_the_hourly_limit_says_when_it_lifts(owner, rival, settings):
    settings.UPLOADS_PER_HOUR = 1
    active_version(owner)
    active_version(rival)
    Submission.objects.update(created_at=timezone.now() - timedelta(minutes=20))
    with pytest.raises(ValidationError, match=r"1 upload an hour\. Try again in 40 minutes"):
        active_version(owner)
    Submission.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    assert active_version(owner).number == 2


def test_a_retired_bot_frees_its_place_and_needs_one_to_return(owner, ladder, client_of, settings):
    settings.BOTS_PER_PLAYER = 1
    old = active_version(owner, "old")
    late = submit(owner, GAME, "old", program())
    update_rosters()
    client = client_of(owner)
    client.post(f"{old.bot.get_absolute_url()}retire/", {"confirmed": "yes"})
    record_verdict(late, reason="", log="")
    update_rosters()
    assert statuses() == ["retired", "retired"]
    assert not ladder.ratings.filter(entered=True).exists()
    assert "took it off the ladders" in client.get(old.bot.get_absolute_url()).text

    new = active_version(owner, "new")
    old.refresh_from_db()
    with pytest.raises(ValidationError, match="retire one"):
        reactivate(old, owner)
    retire_bot(new.bot, owner)
    reactivate(old, owner)
    assert statuses() == ["active", "retired", "retired"]


def test_a_bot_on_its_way_back_takes_a_place_and_can_be_retired_again(owner, client_of):
    bot = active_version(owner).bot
    retire_bot(bot, owner)
    returning = submit(owner, GAME, "bot", program())
    assert quotas.bots(owner).used == 1
    assert "Retire owner/bot?" in client_of(owner).post(f"{bot.get_absolute_url()}retire/").text
    retire_bot(bot, owner)
    record_verdict(returning, reason="", log="")
    assert (quotas.bots(owner).used, statuses()) == (0, ["retired", "retired"])


def test_deleting_source_frees_space_and_the_same_upload_restores_it(owner, client_of, settings):
    settings.STORAGE_MB_PER_PLAYER = 1
    first, second = (submit(owner, GAME, "bot", heavy(seed)) for seed in (1, 2))
    for version in (first, second):
        record_verdict(version, reason="", log="")
    submit(owner, GAME, "copy", heavy(2))
    client = client_of(owner)
    assert "bot v1" in client.get("/limits/").text
    client.post("/limits/delete-sources/", {"versions": [first.pk], "confirmed": "yes"})
    assert quotas.storage(owner).used < 500_000
    assert not Source.objects.get(pk=first.source_id).archive
    assert "Its source is gone" in client.get(first.get_absolute_url()).text
    assert client.get(f"{first.get_absolute_url()}source.zip").status_code == 404

    again = submit(owner, GAME, "bot", heavy(1))
    assert (again, again.status, again.source.unpacked()) == (first, "checking", heavy(1))


def test_deleting_source_leaves_another_players_copy(owner, rival):
    mine, theirs = (active_version(player, code="pass") for player in (owner, rival))
    retire_bot(mine.bot, owner)
    delete_sources(owner, [mine])
    assert Source.objects.get(pk=theirs.source_id).unpacked() == program("pass")


@pytest.mark.parametrize(
    "need", ["frozen", "in time", "final", "ladder match", "challenge", "table"]
)
def test_source_that_is_still_needed_is_not_deleted(owner, rival, ladder, need):
    spare, needed, other = active_version(owner), active_version(owner), active_version(rival)
    cup = Tournament(slug="cup", game=GAME, deadline=timezone.now())
    if need == "frozen":
        cup.status = "finished"
        cup.save()
        cup.entrants.create(bot=needed.bot, version=needed)
    elif need == "in time":
        cup.save()
        cup.admissions.create(player=owner, automatic=True)
    elif need == "final":
        close_ladder(ladder)
    elif need == "ladder match":
        ladder.matches.filter(pk=ladder_match(ladder, needed, other).pk).update(status="running")
    elif need == "table":
        open_table(rival, GAME, [needed], first=True)
    else:
        challenge(owner, needed, other)
    active_version(owner)
    update_rosters()
    assert list(deletable_versions(owner)) == [spare]
    with pytest.raises(ValidationError, match="v2 cannot be deleted"):
        delete_sources(owner, [spare, needed])
    assert "deleted" not in statuses()


def test_only_the_owner_retires_a_bot_or_deletes_its_source(owner, staff, client_of):
    old, _ = active_version(owner), active_version(owner)
    client = client_of(staff)
    assert client.post(f"{old.bot.get_absolute_url()}retire/").status_code == 403
    assert client.post("/limits/delete-sources/", {"versions": [old.pk]}).status_code == 403
    assert statuses() == ["retired", "active"]
