"""What becomes of a bot's engagements when it is retired, or its owner's account deleted."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.cast import GAME, active_version
from tests.tournaments.brackets.playing import run
from tournaments.brackets.entry.entries import enter_players
from tournaments.brackets.entry.lineup import gather
from tournaments.brackets.models import Tournament
from tournaments.challenges.challenging import challenge
from tournaments.challenges.tasks import play_challenge
from tournaments.erasure.deletion import delete_account
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.submissions.building import compiled
from tournaments.submissions.models import Bot
from tournaments.submissions.retiring import delete_sources, retire_bot


def field_of(tournament):
    return [str(entrant) for entrant in gather(Tournament.objects.get(pk=tournament.pk)).entrants]


def test_a_retired_bot_leaves_a_tournament_that_has_not_started(set_up, client_of):
    tournament, author = set_up(3), client_of(Player.objects.get(username="a"))
    assert "withdraws it from Cup" in author.get("/limits/").text
    retire = f"/bots/{GAME}/a/bot/retire/"
    assert "and is withdrawn from Cup." in author.post(retire).text
    answer = author.post(retire, {"confirmed": "yes"}, follow=True)
    assert "withdrawn from Cup" in answer.text
    assert field_of(tournament) == ["b/bot", "c/bot"]
    assert tournament.log.first().text == "Withdrew a/bot."


def test_a_retired_bot_plays_out_a_tournament_that_has_started(started):
    tournament, bot = started(2), Bot.objects.get(owner__username="a")
    retire_bot(bot, bot.owner)
    assert run(tournament).status == "finished"
    assert Match.objects.done().filter(seats__bot=bot).exists()


@pytest.mark.parametrize(("is_late", "field"), [(False, ["owner/old"]), (True, [])])
def test_another_bot_of_a_class_member_steps_in_only_while_entry_is_open(
    set_up, owner, staff, is_late, field
):
    enter_players(tournament := set_up(), staff, [owner], "a class")
    active_version(owner, "old")
    latest = active_version(owner, "new")
    Tournament.objects.update(deadline=timezone.now() + timedelta(days=not is_late))
    retire_bot(latest.bot, owner)
    assert field_of(tournament) == field


def test_a_waiting_challenge_outlives_a_retirement_but_not_an_account(owner, rival):
    own, rivals = active_version(owner), active_version(rival)
    first, second = challenge(owner, own, rivals), challenge(owner, own, rivals)
    Match.objects.update(deals=1)
    retire_bot(rivals.bot, rival)
    play_challenge(first.pk)
    delete_account(rival)
    assert [Match.objects.get(pk=one.pk).status for one in (first, second)] == ["done", "cancelled"]


def test_those_who_have_left_are_not_entered(set_up, owner, rival, staff, post, client_of):
    tournament = set_up()
    retire_bot(active_version(rival).bot, rival)
    active_version(owner)
    delete_account(owner)
    assert "deleted account" in post("enter", bot=str(owner.bots.get())).json()["detail"]
    client_of(staff).post("/tournaments/cup/manage/entrants/add/", {"enter-everyone": "on"})
    assert tournament.log.first().text == "Entered every player with a bot."
    assert not tournament.admissions.exists()


def test_a_deleted_source_gives_a_program_that_says_so(owner):
    version = active_version(owner)
    retire_bot(version.bot, owner)
    delete_sources(owner, [version])
    version.source.refresh_from_db()
    assert b"was deleted" in compiled(version.source).files["main.py"]
