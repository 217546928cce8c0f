import json
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db.models.functions import Now

from engine.records import verify_lines
from tests.support.cast import GAME, active_version
from tests.support.threads import all_at_once
from tests.tournaments.brackets.classroom import enrol
from tests.tournaments.matches.talker import TALKER
from tournaments.jobs import shares
from tournaments.jobs.leases import claim
from tournaments.ladders.corrections import disqualify
from tournaments.members.teams.changing import make_team
from tournaments.submissions.retiring import delete_sources, retire_bot
from tournaments.tables import playing
from tournaments.tables.models import Table
from tournaments.tables.tasks import run_table


def send(client, table, since, action):
    return client.post(f"/play/{table.pk}/moves", {"since": since, "action": action})


def end_turn(table):
    """Play the person's last legal action until the turn passes."""
    while not (state := table.state()).over and state.seat == table.seat:
        playing.act(table, table.moves, state.legal_actions()[-1])


def bots_reply(table):
    table.refresh_from_db()
    playing.follow(table, table.moves + 1)
    run_table(table.pk)
    table.refresh_from_db()


def test_a_game_with_a_new_worker_for_every_turn_ends_in_a_true_record(new_table, owner, client_of):
    table, client, seen = new_table(TALKER), client_of(owner), ""
    assert client.get(f"/play/{table.pk}/frames.json").status_code == 404
    assert client.get(f"/play/{table.pk}/record.jsonl").status_code == 404
    while not table.is_over:
        end_turn(table)
        bots_reply(table)
    for address in "", "moves?since=0", "frames.json", "record.jsonl":
        seen += (record := client.get(f"/play/{table.pk}/{address}").text)
    assert verify_lines([record]).ok == 1
    assert json.loads(record)["bots"] == ["owner", "rival/bot"]
    assert table.faults == []
    assert not [secret for secret in ("noted", "logged", table.seed) if secret in seen]
    assert table.get_absolute_url() in client.get("/play/games/").text


def test_the_bots_time_is_charged_to_the_persons_team(new_table, redis):
    team = make_team("red", [person := enrol("ada")], by=None)
    end_turn(table := new_table(player=person))
    bots_reply(table)
    used = shares.used_by_players()
    assert used[team.owner.pk] > 0 == used[person.pk]


def test_a_bots_fault_is_told_and_the_game_goes_on(new_table):
    table = new_table("raise SystemExit('private words')", bots=2)
    end_turn(table)
    since = table.moves + 1
    bots_reply(table)
    notices = [frame.notice for frame in playing.follow(table, since).frames if frame.notice]
    assert notices == [f"Seat {seat} crashes, so the referee moves for it." for seat in (1, 2)]
    while not table.is_over:
        end_turn(table)
        bots_reply(table)
    assert table.rank == 1


def test_the_server_checks_every_action(new_table, owner, client_of):
    table, client = new_table(), client_of(owner)
    assert "not a legal action" in send(client, table, 1, "stop").json()["detail"]
    assert send(client, table, "x", "draw").status_code == 400
    first, again = (send(client, table, 1, "draw").json() for _ in range(2))
    assert first == again
    assert send(client, table, 10**30, "draw").json()["frames"] == []
    table.refresh_from_db()
    assert table.actions == ["draw"]
    end_turn(table)
    assert send(client, table, table.moves + 1, "draw").json()["detail"] == "It is not your move."


@pytest.mark.django_db(transaction=True)
def test_clicks_at_the_same_moment_make_one_move(new_table):
    table = new_table()
    copies = [Table.objects.get(pk=table.pk) for _ in range(8)]
    all_at_once(lambda copy: playing.act(copy, 0, "draw"), copies)
    assert [copy.actions for copy in copies] == [["draw"]] * 8


def test_a_table_whose_worker_died_goes_on_before_the_lease_ends(new_table):
    table = new_table()
    dead = claim(Table, table.pk).job
    end_turn(table)
    before = table.moves
    bots_reply(table)
    assert table.moves > before
    dead.moves = table.moves
    assert not dead.advance(dead.state(), [], lease=dead.lease)


def test_a_bot_whose_source_was_deleted_meanwhile_forfeits(new_table, rival):
    table, bot = new_table(), rival.bots.get()
    table.row.update(moved_at=Now() - timedelta(minutes=4))
    retire_bot(bot, rival)
    delete_sources(rival, bot.versions.all())
    end_turn(table)
    bots_reply(table)
    assert (table.status, table.error) == ("done", "")
    assert [fault.seat for fault in table.fault_marks()] == [1]


def test_a_player_keeps_three_unfinished_games_at_most(new_table, owner, client_of):
    tables = [new_table() for _ in range(3)]
    client, form = client_of(owner), f"/play/?game={GAME}&bot=rival/bot"
    assert "Finish or abandon one first" in client.post(form).text
    client.post(f"/play/{tables[0].pk}/abandon/")
    assert client.post(form).status_code == 302


def test_an_idle_table_makes_room_and_needs_room_to_go_on(new_table, staff, monkeypatch):
    monkeypatch.setattr(playing, "most_open", lambda: 1)
    idle = new_table()
    with pytest.raises(ValidationError, match="tables of this arena are in use"):
        new_table(player=staff)
    idle.row.update(moved_at=Now() - timedelta(minutes=4))
    other = new_table(player=staff)
    with pytest.raises(ValidationError, match="in use"):
        playing.act(idle, 0, "draw")
    playing.abandon(other)
    playing.act(idle, 0, "draw")
    assert idle.moves == 1


def test_the_form_finds_bots_that_may_be_played_and_refuses_others(owner, rival, staff, client_of):
    active_version(rival, "Clever")
    disqualify(active_version(rival, "cheat").bot, "It cheats.", staff)
    active_version(rival, "hungry", game="hungry-monkey")
    client = client_of(owner)
    assert client.get("/play/?q=RIV+cle").text.count("Add rival/") == 1
    assert "Add rival/" not in client.get("/play/?q=cheat").text
    for query, refusal in {
        "": "at least one bot",
        "bot=rival/cheat": "No bot named",
        "bot=rival/hungry": "No bot named",
        "bot=<b>": "“&lt;b&gt;”",
        "bot=rival/clever&" * 6: "5 bots at most",
    }.items():
        assert refusal in client.post(f"/play/?{query}").text
    assert client.post("/play/?" + "bot=rival/clever&" * 5).status_code == 302
    assert sorted(Table.objects.get().names()) == ["owner"] + ["rival/Clever"] * 5
