"""Nothing of one space reaches another."""

import pytest
from django.apps import apps
from django.db import transaction

from tests.support.cast import GAME, active_version, finish, ladder_match, program
from tests.support.spaces import first_space, make_space
from tournaments.erasure.deletion import delete_account
from tournaments.ladders.corrections import disqualify
from tournaments.ladders.disqualified import disqualified_bots
from tournaments.ladders.lifecycle import open_first_ladders
from tournaments.ladders.models import Ladder, Rating
from tournaments.ladders.tasks import tend_ladders
from tournaments.matches.models import Match
from tournaments.spaces.current import NoSpaceError, everywhere, nowhere, within
from tournaments.spaces.scoping import InASpace
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.house import submit_house_bots
from tournaments.submissions.models import Bot, Source, Submission, Version
from tournaments.submissions.retiring import delete_sources, retire_bot

# Every other model must inherit InASpace.
APPS_OF_THE_SERVER = {"players", "games", "sign_on"}
MODELS_OF_THE_SERVER = {"Space", "Membership", "Host", "Source", "Build", "Subscription"}


@pytest.fixture
def course(owner, rival, ladder):
    with within(space := make_space("course", owner, rival)):
        open_first_ladders()
    return space


def our_models():
    return [model for model in apps.get_models() if model.__module__.startswith("tournaments.")]


def test_every_model_is_a_spaces_or_is_listed_as_the_servers():
    others = [model for model in our_models() if not issubclass(model, InASpace)]
    names = {one.__name__ for one in others if one._meta.app_label not in APPS_OF_THE_SERVER}
    assert names == MODELS_OF_THE_SERVER


def test_a_query_with_no_space_fails_and_one_of_an_empty_space_finds_nothing(owner, rival, ladder):
    finish(ladder_match(ladder, active_version(owner), active_version(rival)), 1)
    empty = make_space()
    for model in our_models():
        for manager in model._meta.managers if issubclass(model, InASpace) else ():
            rows = manager.all()  # made in the first space, as a form's is at import
            with nowhere(), transaction.atomic(), pytest.raises(NoSpaceError):
                rows.exists()
            with within(empty):
                assert not rows.exists(), model


@pytest.mark.sqlite_only
def test_pages_polls_and_routes_show_only_their_own_space(course, owner, rival, client_of):
    played = {}
    for space, name in (first_space(), "alpha"), (course, "omega"):
        with within(space):
            versions = active_version(owner, name), active_version(rival, name)
            played[name] = finish(ladder_match(Ladder.objects.get(slug=GAME), *versions), 1).pk
    client = client_of(owner)
    pages = ["", "account/", "matches/", f"ladders/{GAME}/", f"ladders/{GAME}/leaderboard.csv"]
    for prefix, own, other in ("", "alpha", "omega"), ("spaces/course/", "omega", "alpha"):
        addresses = [f"/{prefix}{page}" for page in pages]
        addresses += [f"/api/v1/{prefix}{one}" for one in ("bots", "matches", f"ladders/{GAME}")]
        for address in addresses:
            for headers in {}, {"HX-Request": "true"}:
                text = client.get(address, headers=headers).text
                assert (own in text, other in text) == (True, False), address
        for theirs in f"matches/{played[other]}", f"bots/{GAME}/owner/{other}":
            assert client.get(f"/{prefix}{theirs}/").status_code == 404
            assert client.get(f"/api/v1/{prefix}{theirs}").status_code == 404


@pytest.mark.sqlite_only
def test_a_shared_poll_of_a_private_space_is_not_for_outsiders(course, owner, client, client_of):
    poll = {"path": "/spaces/course/", "headers": {"HX-Request": "true"}}
    assert client_of(owner).get(**poll).status_code == 200
    assert client.get(**poll).status_code == 302


def test_the_chores_put_each_bot_on_its_own_spaces_ladders_and_seat_it_there(course, owner, rival):
    with within(course):
        for player in owner, rival:
            active_version(player)
    tend_ladders()
    with everywhere():
        assert set(Rating.objects.values_list("ladder__space", "version__bot__space")) == {
            (course.pk, course.pk)
        }
        assert set(Match.objects.values_list("space", "ladder__space")) == {(course.pk, course.pk)}


def test_a_disqualification_holds_in_one_space(course, owner, staff):
    active_version(owner)
    with within(course):
        active_version(owner)
        disqualify(owner, "Copied", staff)
        assert disqualified_bots().count() == 1
    assert not disqualified_bots()
    disqualify(owner, "Copied here too", staff)


def test_deleting_a_source_leaves_it_to_the_same_upload_in_another_space(course, owner):
    with within(course):
        active_version(owner, code="print(1)")
    version = active_version(owner, code="print(1)")
    retire_bot(version.bot, owner)
    delete_sources(owner, [version])
    assert Source.objects.get(pk=program("print(1)").digest).archive


def test_deleting_an_account_reaches_every_space(course, owner, rival):
    with within(course):
        versions = active_version(owner, "secret", "print(1)"), active_version(rival)
        waiting = ladder_match(Ladder.objects.get(slug=GAME), *versions)
    delete_account(owner)
    with within(course):
        assert not Bot.objects.filter(name="secret")
        assert Rating.objects.active().count() == 1
        assert Match.objects.get(pk=waiting.pk).status == "cancelled"
    assert not Source.objects.filter(pk=program("print(1)").digest)


@pytest.mark.sqlite_only
def test_a_house_bot_that_has_passed_in_one_space_needs_no_check_in_another(db):
    submit_house_bots()
    for version in Version.objects.all():
        record_verdict(version, reason="", log="")
    with within(make_space(games=[GAME])):
        submit_house_bots()
        assert set(Version.objects.values_list("bot__game", "status")) == {(GAME, "active")}
        assert not Submission.objects.under_way()
