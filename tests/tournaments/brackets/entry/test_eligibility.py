"""Bots that cannot play are not entered, and drop out if they were."""

import pytest

from tests.support.cast import GAME, active_version
from tests.tournaments.brackets.classroom import end_check, upload
from tournaments.ladders.corrections import disqualify
from tournaments.submissions.retiring import delete_sources, retire_bot

pytestmark = pytest.mark.sqlite_only

CODE = "# a bot that is uploaded twice\n"


def retired(owner, staff):
    retire_bot(active_version(owner).bot, owner)


def rejected(owner, staff):
    end_check(upload(owner), "crash")


def without_source(owner, staff):
    delete_sources(owner, [end_check(upload(owner), "crash")])


def disqualified(owner, staff):
    disqualify(active_version(owner).bot, "Copied", staff)


def of_a_disqualified_player(owner, staff):
    active_version(owner)
    disqualify(owner, "Copied", staff)


def copy_of_a_disqualified_bot(owner, staff):
    disqualify(active_version(owner, "original", CODE).bot, "Copied", staff)
    active_version(owner, "bot", CODE)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (retired, "owner/bot is retired"),
        (rejected, "owner/bot has no working version"),
        (without_source, "owner/bot has no working version"),
        (disqualified, "owner/bot is disqualified"),
        (of_a_disqualified_player, "owner/bot is disqualified"),
        (copy_of_a_disqualified_bot, "owner/bot is disqualified"),
    ],
)
@pytest.mark.one_case_on_postgresql
def test_no_way_in_takes_a_bot_that_cannot_play(set_up, owner, staff, post, client_of, make, words):
    tournament = set_up()
    make(owner, staff)
    form = {"enter-bots": "owner/bot"}
    answers = [
        post("enter", owner, bot="owner/bot"),
        post("enter", staff, bot="owner/bot"),
        post("add-entrants", entrants=["owner/bot"]),
        post("", name="Other", game=GAME, entry="open", entrants=["owner/bot"]),
        client_of(owner).post("/tournaments/cup/enter/", {"bot": "owner/bot"}, follow=True),
        client_of(staff).post("/tournaments/cup/manage/entrants/add/", form, follow=True),
    ]
    assert [words in answer.text for answer in answers] == [True] * len(answers)
    assert "Enter bot" not in client_of(owner).get("/tournaments/cup/").text
    assert post("add-entrants", everyone=True).json()["absent"] == []
    assert not tournament.entrants.exists()


def test_a_bot_that_is_disqualified_once_entered_does_not_play(set_up, staff, post):
    disqualify(set_up(3).entrants.get(bot__owner__username="a").bot, "Copied", staff)
    started = post("start").json()
    assert [entrant["bot"] for entrant in started["entrants"]] == ["b/bot", "c/bot"]
    assert [(one["bot"], one["note"]) for one in started["absent"]] == [
        ("a/bot", "Disqualified on the ladders")
    ]


@pytest.mark.parametrize(("verdict", "entrants"), [("", 3), ("crash", 2)])
def test_a_retired_bot_is_back_only_if_its_new_upload_passes(
    set_up, owner, staff, post, verdict, entrants
):
    set_up(2, entry="open")
    retired(owner, staff)
    version = upload(owner)
    assert post("enter", owner, bot="owner/bot").status_code == 200
    assert post("start").json()["status"] == "starting"
    end_check(version, verdict)
    assert len(post("start").json()["entrants"]) == entrants


def test_an_entry_that_was_rejected_makes_room_for_another(set_up, owner, post, client_of):
    set_up()
    first = upload(owner, "first")
    post("enter", owner, bot="owner/first")
    end_check(first, "crash")
    active_version(owner, "second")
    assert "Enter second" in client_of(owner).get("/tournaments/cup/").text
    answer = post("enter", owner, bot="owner/second").json()
    assert [entrant["bot"] for entrant in answer["entrants"]] == ["owner/second"]
