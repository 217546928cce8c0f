"""Reports made by the real steps. Where there are no house bots, only the sources are compared."""

import random
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from engine.programs import house_program
from engine.similarity import positions
from tests.benchmarks.copies.disguises import in_javascript
from tests.benchmarks.copies.writing import write_bot
from tests.support.cast import GAME, active_version, ladder_match
from tests.support.hosts import a_host
from tests.support.spaces import make_space
from tournaments.brackets.running.starting import start
from tournaments.erasure.deletion import delete_account
from tournaments.jobs import shares
from tournaments.jobs.leases import work_on
from tournaments.members.roles import give_role
from tournaments.players.accounts import house_player
from tournaments.players.models import Player
from tournaments.similarity.models import Handout, Kind, Report, Step
from tournaments.similarity.steps import do_step
from tournaments.similarity.turns import release_steps
from tournaments.spaces.current import everywhere, within
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.retiring import delete_sources, retire_bot
from tournaments.submissions.uploads import submit

REPORT = "/api/v1/tournaments/cup/similarity"
PAGE = "/tournaments/cup/similarity/"


def released():
    release_steps()
    return list(Step.objects.under_way().filter(Step.RELEASED).order_by("pk"))


@everywhere()
def work():
    while steps := released():
        for step in steps:
            work_on(Step, step.pk, do_step)
            step.refresh_from_db()
            assert step.is_done, step.error


def made(client, address=REPORT):
    assert client.get(address).status_code == 202
    work()
    answer = client.get(address)
    assert (answer.status_code, answer.json()["status"]) == (200, "done")
    return answer.json()


def house(*names):
    for name in names:
        active_version(house_player(), name, house_program(GAME, name).files.popitem()[1].decode())


def test_copies_are_found_by_source_and_a_rewrite_by_play(
    upload, set_up, client_of, staff, rival, owner, monkeypatch
):
    monkeypatch.setattr(positions, "POSITIONS", 250)
    monkeypatch.setattr(positions, "SECONDS", 600)  # a busy machine cuts no run short
    house("greedy")
    rewrite = submit(rival, GAME, "bot", in_javascript(write_bot(random.Random(2))))
    record_verdict(rewrite, reason="", log="")
    copies = upload("ada", 3), upload("bob", 3, renamed=True)
    set_up(*copies, upload("cy", 2), rewrite, active_version(owner))
    client = client_of(staff)
    report = made(client)

    first, second, *others = report["pairs"]
    assert (first["bots"], first["by_source"], first["by_play"]) == (["ada/bot", "bob/bot"], 1, 1)
    assert (second["bots"], second["similarity"]) == (["rival/bot", "cy/bot"], 1)
    assert all(pair["similarity"] < 0.7 for pair in others)
    assert report["notes"] == ["Mostly plays at random, so its play is not compared: owner/bot."]
    assert shares.used_by_spaces()[1] > 0
    evidence = client.get(f"{REPORT}/{first['id']}").json()
    given = Report.objects.get().result_of(Kind.POSITIONS, positions.Positions).options
    assert len(given) == 250
    assert evidence["play"]["agreed"] == evidence["play"]["positions"] == 250 - given.count(0)
    assert all(one["text"] and other["text"] for one, other in evidence["passages"])
    assert "never a penalty" in client.get(PAGE).text
    assert "def my_" in client.get(f"{PAGE}{first['id']}/").text

    newer = upload("ada", 4)
    assert client.get(REPORT).json() == report | {"out_of_date": True}
    assert "out of date" in client.get(PAGE).text
    for _ in range(2):
        assert client.post(REPORT).json()["out_of_date"] is False
    again = Step.objects.under_way().order_by("kind").values_list("kind", "version")
    assert list(again) == [(Kind.SOURCE, None), (Kind.CHOICES, newer.pk), (Kind.PLAY, None)]


@pytest.mark.sqlite_only
def test_handed_out_code_is_left_out(upload, set_up, client_of, staff):
    set_up(given := upload("ada", 1), upload("bob", 1, renamed=True))
    client, code = client_of(staff), given.source.unpacked().files["main.py"]
    for name, status in [("given.py", 201), ("given.py", 201), ("a.txt", 422), ("a.zip", 422)]:
        answer = client.post("/api/v1/handouts", {"file": SimpleUploadedFile(name, code)})
        assert answer.status_code == status
    assert made(client)["pairs"] == []
    assert client.delete(f"/api/v1/handouts/{Handout.objects.get().pk}").status_code == 204
    assert client.get(REPORT).json()["out_of_date"]


def test_earlier_bots_are_shown_only_to_their_spaces_people_and_until_they_are_deleted(
    upload, set_up, client_of, staff, rival
):
    people = [Player.objects.create_user(name) for name in ("ada", "bob", "cy", "old")]
    with within(last_year := make_space("last-year", *people)):
        old = upload("old", 1)
        upload("cy", 3)
    with within(make_space("course", *people, copied_from=last_year)):
        give_role(rival, "assistant", by=None)
        start(set_up(upload("ada", 2), upload("cy", 3, renamed=True), name="Autumn"), staff)
        set_up(upload("ada", 1, renamed=True), upload("bob", 2, renamed=True), upload("cy", 3))
    address, client = REPORT.replace("v1/", "v1/spaces/course/"), client_of(staff)

    def close(report):
        return {tuple(one["bots"]): one["id"] for one in report["pairs"] if one["similarity"] > 0.8}

    pairs = close(made(client, address))
    assert set(pairs) == {("ada/bot", "old/bot of Last-Year"), ("bob/bot", "ada/bot")}
    evidence = f"{address}/{pairs['ada/bot', 'old/bot of Last-Year']}"
    assert client.get(evidence).json()["passages"]
    hidden = client_of(rival).get(evidence).json()
    assert (hidden["bots"][1], hidden["passages"]) == ("a bot of an earlier year", [])
    page = client_of(rival).get(f"{evidence.removeprefix('/api/v1')}/").text
    assert ("earlier space" in page, "old/" in page, "Last-Year" in page) == (True, False, False)

    with within(last_year):
        retire_bot(old.bot, old.bot.owner)
        delete_sources(old.bot.owner, [old])
    assert client.get(evidence).status_code == 404
    delete_account(people[1])
    assert close(client.get(address).json()) == {}


def test_while_matches_wait_a_report_rests_and_takes_its_spaces_turn(
    upload, set_up, client_of, staff, ladder
):
    house("random")
    a_host(python=[])
    set_up(*(bots := [upload("ada", 1), upload("bob", 2)]))
    client_of(staff).get(REPORT)
    ladder_match(ladder, *bots)
    [step] = released()
    assert released() == [step]

    Step.objects.filter(pk=step.pk).update(status="done", finished_at=timezone.now(), seconds=3600)
    assert released() == []
    Step.objects.filter(pk=step.pk).update(finished_at=timezone.now() - timedelta(hours=2))
    shares.charge(None, 100)
    shares.note_demand({make_space().pk: True})
    assert released() == []
    shares.note_demand({})
    assert [step.kind for step in released()] == [Kind.POSITIONS]


def test_a_bot_that_no_host_can_run_does_not_hold_up_the_report(upload, set_up, client_of, staff):
    house("random")
    set_up(upload("ada", 1), upload("bob", 2))
    a_host(java=[])
    client = client_of(staff)
    client.get(REPORT)
    Step.objects.filter(kind=Kind.SOURCE).update(status="parked")
    assert len(made(client)["notes"]) == 2
    assert "Try again" in client.get(PAGE).text
    assert client.post(REPORT).status_code == 202
