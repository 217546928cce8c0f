"""Every member of an entered class has a row, and their last working upload in time plays."""

from datetime import timedelta

import pytest
from django.db.models import ProtectedError
from django.utils import timezone

from tests.support.cast import GAME, active_version
from tests.support.members import put_on_list
from tests.tournaments.brackets.classroom import end_check, enrol, marks, upload
from tests.tournaments.brackets.playing import run
from tournaments.brackets.models import Participant, Tournament
from tournaments.erasure.deletion import delete_account
from tournaments.members.models import ClassList
from tournaments.operations.tasks import tidy
from tournaments.players.models import Player
from tournaments.submissions.retiring import deletable_versions, retire_bot

MANAGE = "/tournaments/cup/manage/"
YES = {"confirmed": "yes"}


@pytest.fixture
def pupil(post, repeatable_seed):
    """c, of an entered class in which a and b have working bots."""
    for name in "ab":
        active_version(enrol(name))
    pupil = enrol("c")
    post("", name="Cup", game=GAME, deals=1, format="round-robin", classes=["9b"])
    return pupil


@pytest.fixture
def organiser(client_of, staff):
    return client_of(staff)


@pytest.fixture
def row_at_the_start(post, organiser):
    def row(name="Pupil c"):
        assert post("start").json()["status"] == "running"
        found = marks(organiser)[name]
        return found["note"] if found["status"] == "absent" else found["bot"]

    return row


@pytest.fixture
def finished(pupil, post):
    active_version(pupil)
    post("start")
    return run(Tournament.objects.get())


@pytest.mark.parametrize(("by_staff", "note"), [(False, "Withdrew"), (True, "Removed by staff")])
@pytest.mark.parametrize("verdict", ["", "crash"])
@pytest.mark.one_case_on_postgresql
def test_one_who_left_keeps_a_row_and_a_working_upload_brings_them_back(
    pupil, staff, post, row_at_the_start, by_staff, note, verdict
):
    active_version(pupil)
    post("withdraw", staff if by_staff else pupil, bot="c/bot")
    end_check(upload(pupil, "new"), verdict)
    assert row_at_the_start() == (note if verdict else "c/new")


@pytest.mark.parametrize(("verdict", "row"), [("", "c/bot"), ("crash", "Retired their bot")])
@pytest.mark.one_case_on_postgresql
def test_the_start_waits_for_the_upload_that_brings_a_retired_bot_back(
    pupil, post, row_at_the_start, verdict, row
):
    retire_bot(active_version(pupil).bot, pupil)
    version = upload(pupil)
    assert post("start").json()["status"] == "starting"
    end_check(version, verdict)
    assert row_at_the_start() == row


@pytest.mark.parametrize("has_retired", [False, True])
def test_a_start_that_does_not_wait_for_a_check_does_not_blame_the_pupil(
    pupil, post, organiser, has_retired
):
    if has_retired:
        retire_bot(active_version(pupil).bot, pupil)
    upload(pupil)
    post("start-without-waiting")
    assert marks(organiser)["Pupil c"]["note"] == "Uploaded in time, check not finished"


def test_one_who_joins_the_class_after_the_end_is_listed_and_moves_no_mark(finished, organiser):
    before, newcomer = marks(organiser), enrol("d")
    after = marks(organiser)
    assert after.pop("Pupil d")["note"] == "Joined the class after the start"
    assert after == before
    newcomer.class_lists.clear()
    assert marks(organiser) == before


def test_one_who_joins_the_class_after_it_was_entered_plays(pupil, client_of, row_at_the_start):
    newcomer = enrol("d")
    assert "it is entered by itself" in client_of(newcomer).get("/tournaments/cup/").text
    active_version(newcomer)
    assert row_at_the_start("Pupil d") == "d/bot"


def test_a_rejected_bot_is_neither_offered_nor_entered(pupil, post, client_of):
    end_check(upload(pupil, "broken"), "crash")
    assert "Enter broken" not in client_of(pupil).get("/tournaments/cup/").text
    assert "no working version" in post("enter", pupil, bot="c/broken").json()["detail"]


def test_a_chosen_bot_that_is_then_rejected_gives_way(pupil, post, row_at_the_start):
    chosen = upload(pupil, "chosen")
    assert post("enter", pupil, bot="c/chosen").status_code == 200
    end_check(chosen, "crash")
    active_version(pupil, "working")
    assert row_at_the_start() == "c/working"


def test_a_chosen_bot_that_works_stays_and_the_page_says_so(
    pupil, post, client_of, row_at_the_start
):
    active_version(pupil, "chosen")
    post("enter", pupil, bot="c/chosen")
    active_version(pupil, "experiment")
    assert "does not replace it" in client_of(pupil).get("/tournaments/cup/").text
    assert row_at_the_start() == "c/chosen"


def test_a_seed_by_hand_passes_to_the_pupils_next_bot(pupil, organiser, shown):
    first = active_version(pupil, "first")
    organiser.post(f"{MANAGE}entrants/", {str(first.bot_id): "1"})
    active_version(pupil, "second")
    assert [entrant["bot"] for entrant in shown()["entrants"]] == ["c/second", "a/bot", "b/bot"]


def test_the_source_that_would_play_cannot_be_deleted(pupil):
    active_version(pupil)
    Tournament.objects.update(deadline=timezone.now())
    active_version(pupil)
    assert not deletable_versions(pupil)


def test_rows_outlive_the_class_and_a_later_member_gains_one(pupil, post, organiser):
    with pytest.raises(ProtectedError):
        ClassList.objects.get().delete()
    post("start")
    pupil.class_lists.clear()
    enrol("d")
    assert marks(organiser)["Pupil d"]["note"] == "Joined the class after the start"
    ClassList.objects.get().delete()
    assert {name: row["class"] for name, row in marks(organiser).items()} == {
        f"Pupil {name}": "9B" for name in "abc"
    }


def test_a_class_is_added_and_removed_alike_by_page_and_api(pupil, post, organiser, shown):
    active_version(enrol("d", "9C"))
    assert post("add-entrants", classes=["9C", "9Z"]).json()["detail"] == "There is no class '9Z'."
    assert post("add-entrants", classes=["9C", "9B"]).json()["classes"] == ["9B", "9C"]
    assert (
        "Remove the class 9B?" in organiser.post(f"{MANAGE}classes/remove/", {"class": "9B"}).text
    )
    assert len(shown()["entrants"]) == 3
    organiser.post(f"{MANAGE}classes/remove/", {"class": "9B"} | YES)
    assert [entrant["bot"] for entrant in shown()["entrants"]] == ["d/bot"]
    assert "not entered" in post("remove-class", name="9B").json()["detail"]
    assert post("remove-class", name="9C").json()["entrants"] == []


# Real names


def test_staff_see_real_names_beside_marks_and_nobody_else_does(
    finished, pupil, organiser, client, client_of
):
    enrol("absent")
    for headers in [{}, {"HX-Request": "true"}]:
        page = organiser.get("/tournaments/cup/", headers=headers).text
        assert all(f"Pupil {name}" in page for name in ["a", "b", "c", "absent"])
        for reader in (client, client_of(pupil), client_of(Player.objects.get(username="absent"))):
            for address in ["/tournaments/cup/", "/api/v1/tournaments/cup"]:
                text = reader.get(address, headers=headers).text
                assert "c/bot" in text
                assert "Pupil" not in text
                assert "9B" not in text
    assert "Pupil" not in organiser.get("/tournaments/cup/projector/").text


def test_the_page_has_no_real_names_while_results_are_revealed(finished, organiser):
    Tournament.objects.update(shown_round=1)
    assert "Pupil" not in organiser.get("/tournaments/cup/").text
    assert "Pupil a" in organiser.get("/tournaments/cup/?held=true").text


def test_an_extension_names_the_pupil(pupil, organiser, post):
    Tournament.objects.update(deadline=timezone.now())
    given = {"player": "c", "until": "2999-01-01T00:00"}
    page = organiser.post(f"{MANAGE}extension/", given, follow=True).text
    assert "Pupil c (c) has more time" in page
    post("start")
    assert organiser.get(MANAGE).text.count("Pupil c (c) has until") == 2


# Deleted accounts


def test_a_mark_keeps_its_name_for_90_days_after_the_account_is_deleted(
    finished, pupil, organiser, client, client_of
):
    asked = client_of(pupil).get(f"/accounts/{pupil.pk}/delete/").text
    assert "In Cup, organisers and assistants still see" in asked
    assert "for 90 days" in asked
    before = marks(organiser)["Pupil c"]
    delete_account(pupil)
    tidy(30, 100)
    after = marks(organiser)["Pupil c"]
    for column in ("rank", "score", "student_id", "class"):
        assert after[column] == before[column]
    assert (after["player"], after["note"]) == (f"deleted-{pupil.pk}", "Account deleted")
    assert "Pupil c" in organiser.get("/tournaments/cup/results.csv").text
    assert "Pupil c" not in client.get("/tournaments/cup/standings.csv").text

    kept = Participant.objects.filter(player=pupil)
    assert (kept.get().kept_until - timezone.now() + timedelta(hours=1)).days == 90
    kept.update(kept_until=timezone.now())
    assert marks(organiser)[f"deleted-{pupil.pk}"]["rank"] == before["rank"]
    tidy(30, 100)
    assert list(kept.values_list("kept_name", "kept_student_id")) == [("", "")]


def test_staff_can_erase_a_kept_name_sooner(finished, pupil, organiser):
    delete_account(pupil)
    assert "Export the marks first" in organiser.post(f"{MANAGE}kept-names/erase/").text
    assert "Pupil c: until" in organiser.get(MANAGE).text
    assert "Pupil c" not in organiser.post(f"{MANAGE}kept-names/erase/", YES, follow=True).text
    assert not Participant.objects.exclude(kept_name="", kept_student_id="")


def test_a_pupil_who_deletes_their_account_before_the_start_has_a_row(pupil, row_at_the_start):
    active_version(pupil)
    delete_account(pupil)
    assert row_at_the_start() == "Account deleted"


def test_a_deleted_pupils_row_goes_with_the_last_of_their_classes(pupil, post):
    enrol("d", "Club").class_lists.get().players.add(pupil)
    enrol("e", "9C")
    post("add-entrants", classes=["Club", "9C"])
    delete_account(pupil)
    assert "Pupil c" in post("remove-class", name="9B").text
    assert "Pupil c" not in post("remove-class", name="Club").text
    assert not Participant.objects.exists()


def test_nothing_is_kept_of_a_player_who_is_in_no_class(started, client_of):
    run(started(2))
    put_on_list(Player.objects.get(username="a"), real_name="Member a")
    player = Player.objects.get(username="a")
    asked = client_of(player).get(f"/accounts/{player.pk}/delete/").text
    assert "for good" in asked
    assert "still see" not in asked
    delete_account(player)
    assert set(Participant.objects.values_list("kept_name", flat=True)) == {""}
