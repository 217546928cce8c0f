from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from engine.building import BuildError
from tests.support.cast import GAME, active_version, finish, ladder_match, program
from tournaments.brackets.entry.deadlines import remind
from tournaments.brackets.models import Tournament
from tournaments.erasure.deletion import delete_account
from tournaments.ladders.pauses import FAULTY_SPELLS
from tournaments.notices.inbox import forget_old_notices
from tournaments.notices.models import Notice
from tournaments.players.models import Player
from tournaments.spaces.current import within
from tournaments.spaces.models import Space
from tournaments.submissions import building
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.uploads import submit


def hours(count):
    return timezone.now() + timedelta(hours=count)


def cup(space, **fields):
    with within(space):
        return Tournament.objects.create(slug="cup", name="Cup", game=GAME, **fields)


def test_a_rejection_is_told_once_and_withdrawn_when_the_bot_is_mended(owner, rival, told):
    version = submit(owner, GAME, "bot", program())
    record_verdict(version, reason="crash: It crashed.", log="")
    first = Notice.objects.get()
    record_verdict(version, reason="crash: It crashed.", log="")
    assert (Notice.objects.get(), first.path) == (first, version.get_absolute_url())
    assert (told(owner), told(rival)) == (["Version 1 of your bot bot was rejected."], [])
    active_version(owner)
    assert told(owner) == []


def test_a_version_that_stops_building_is_told_once(owner, told):
    version = active_version(owner)
    for _ in range(2):
        building._reject(version, BuildError("It has an error.", ""))
    assert told(owner) == ["Version 1 of your bot bot no longer builds, and was rejected."]


def test_a_pause_is_told_once(ladder, owner, rival, told):
    crasher, other = active_version(owner), active_version(rival)
    matches = [ladder_match(ladder, crasher, other) for _ in range(FAULTY_SPELLS + 1)]
    for match in matches:
        finish(match, 0, crashes={crasher.pk: 2 * match.deals})
    assert told(owner) == [f"Your bot bot is paused on {ladder}, as it keeps faulting."]
    assert told(rival) == []


def test_an_announcement_is_told_to_members_while_they_are_members(
    announce, course, owner, rival, told
):
    announce("Hello")
    assert [told(one) for one in Player.objects.order_by("username")] == [["Hello"], [], []]
    course.memberships.filter(player=owner).delete()
    assert told(owner) == []


def test_the_header_counts_new_notices_until_they_are_opened_or_marked(announce, owner, client_of):
    member = client_of(owner)
    ids = [announce(title)["id"] for title in ("One", "Two", "Three")]
    one, two, _ = owner.notices.model._base_manager.order_by("pk")
    assert "3 new notices" in member.get("/docs/").text
    assert member.post(f"/notices/{one.pk}/open/").url == f"/spaces/course/announcements/{ids[0]}/"
    member.post("/notices/", {"up_to": two.pk})
    assert "1 new notice" in member.get("/notices/").text


def test_a_poll_carries_nobodys_notices_or_deadlines(announce, course, owner, client_of):
    announce("Hello")
    cup(course, deadline=hours(1)).admissions.create(player=owner, extension=hours(2))
    member = client_of(owner)
    page, poll = (member.get("/spaces/course/", headers=h).text for h in ({}, {"HX-Request": "1"}))
    for personal in ("new notice", "your extension"):
        assert (personal in page, personal in poll) == (True, False)


def test_a_deadline_is_told_once_to_each_when_their_own_is_near(course, owner, rival, told):
    teacher = Player.objects.get(username="teacher")
    tournament = cup(course, deadline=hours(23), time_zone="Asia/Tokyo")
    admission = tournament.admissions.create(player=owner, extension=hours(48))
    remind()
    [first] = Notice._base_manager.all()
    remind()
    assert list(Notice._base_manager.all()) == [first]
    assert (first.player, first.text[:22], first.text[-4:]) == (
        teacher,
        "Entry for Cup ends on ",
        "JST.",
    )
    tournament.deadline, admission.extension = hours(-1), hours(23)
    tournament.save()
    admission.save()
    remind()
    assert (told(teacher), told(rival)) == ([], [])
    assert told(owner)[0].startswith("Your extension for Cup ends on ")


def test_an_extension_withdraws_the_notice_of_the_common_deadline(course, owner, told, client_of):
    tournament = cup(course, starts_at=hours(2))
    remind()
    assert len(told(owner)) == 1
    tournament.admissions.create(player=owner, extension=hours(48))
    remind()
    assert told(owner) == []
    [own] = client_of(owner).get("/api/v1/spaces/course/deadlines").json()
    assert (own["tournament"], own["extended"]) == ("cup", True)


def test_a_deadline_is_not_told_to_those_whom_it_does_not_concern(course, owner, rival, told):
    cup(course, deadline=hours(2), entry="invitation")
    cup(Space.objects.get(slug="main"), deadline=hours(2))
    remind()
    assert (len(told(owner)), len(told(rival))) == (0, 1)


def test_spaces_with_no_near_deadline_cost_no_queries(course, django_assert_num_queries):
    cup(course, deadline=hours(25))
    with django_assert_num_queries(2):
        remind()


@pytest.mark.parametrize("address", ["/notices/", "/spaces/course/", "/api/v1/me/notices"])
def test_pages_make_as_many_queries_with_many_notices(announce, owner, client_of, address):
    member, counts = client_of(owner), []
    for _ in range(2):
        announce("One")
        announce("Two")
        with CaptureQueriesContext(connection) as queries:
            member.get(address)
        counts.append(len(queries))
    assert counts[0] >= counts[1]


def test_notices_go_with_age_and_with_their_account(announce, owner, told):
    announce("Old")
    Notice._base_manager.update(created_at=hours(-91 * 24))
    announce("New")
    forget_old_notices()
    assert told(owner) == ["New"]
    delete_account(owner)
    assert not Notice._base_manager.exists()
