"""Reviews made by the real evaluator, through pages and the API."""

from datetime import timedelta

import msgspec
import pytest
from django.utils import timezone

from engine.review import FaultCost, Summary, review_game, summarise
from engine.review.results import in_points
from tests.support.cast import GAME, active_version
from tests.support.spaces import make_space
from tests.tournaments.reviews.playing import finished_table, played, work
from tournaments.erasure.deletion import delete_account
from tournaments.games.models import KnownGame
from tournaments.games.recording import record_games
from tournaments.ladders.models import Void
from tournaments.matches.models import Match, Records
from tournaments.members.roles import give_role
from tournaments.members.teams.changing import make_team
from tournaments.operations.retention import prune
from tournaments.organising import changing, erasing, making
from tournaments.players.models import Player
from tournaments.reviews import asking, availability
from tournaments.reviews.models import Review
from tournaments.spaces.current import everywhere, within
from tournaments.spaces.models import Space
from tournaments.submissions.models import Bot
from tournaments.tables.playing import open_table

API = "/api/v1"
BOT = f"/bots/{GAME}/owner/bot"
VERSION = f"{API}{BOT}/versions/1/review"
sqlite_only = pytest.mark.sqlite_only


def game(match, leg=0):
    return f"/matches/{match.pk}/games/0/{leg}"


def made(client, address):
    assert client.post(address).status_code == 202
    work()
    answer = client.get(address)
    assert answer.status_code == 200
    return answer.json()


def test_a_review_judges_only_the_owners_seat_and_is_made_once(client, client_of, rival, match):
    address = f"{API}{game(match, leg=1)}/review"  # the owner's bot has moved to seat 1
    assert client.get(address).json()["status"] == "unasked"
    assert client.post(address).json()["status"] == "waiting"
    found = made(client, address)
    expected = review_game(match.records.read().game(0, 1), [1])
    assert (found["status"], found["chances"]) == ("done", expected.chances)
    assert [(move["seat"], move["at"], move["cost"]) for move in found["moves"]] == [
        (1, move.at, move.cost) for move in expected.moves
    ]
    worst = max(expected.moves, key=lambda move: move.cost)
    link = f"{game(match, leg=1)}/#move={worst.at + 1}"
    assert found["summaries"][0]["moves"][0]["page"] == link
    assert f'href="{link}"' in client.get(f"{game(match, leg=1)}/").text

    assert client.post(address).json() == found
    assert Review.objects.count() == 1
    assert client_of(rival).get(address).json()["status"] == "unasked"
    assert "review-graph" not in client_of(rival).get(f"{game(match, leg=1)}/").text
    assert client.post(f"{API}/matches/{match.pk}/games/1/0/review").status_code == 404


@sqlite_only
def test_two_bots_of_one_owner_are_both_judged(client, owner, own):
    found = made(client, f"{API}{game(played(own, active_version(owner, 'other')))}/review")
    assert [each["seat"] for each in found["summaries"]] == [0, 1]
    assert {move["seat"] for move in found["moves"]} == {0, 1}


def test_a_version_is_summed_up_over_whole_deals_of_its_newest_matches(client, own, rivals):
    old, new = played(own, rivals, deals=2), played(rivals, own, deals=2)
    played(own, rivals, rivals)
    made(client, f"{API}/matches/{old.pk}/games/1/1/review")  # picked, so not in the sample
    found = made(client, f"{VERSION}?games=4")
    sample = Review.objects.filter(sample_of=own).order_by("pk")
    assert list(sample.values_list("records", "deal", "leg")) == [
        (match.pk, 0, leg) for match in (new, old) for leg in (0, 1)
    ]
    costs = [move.cost for row in sample for move in row.read().moves]
    assert (found["games"], found["seats"], found["moves"][0]["cost"]) == (4, 2, max(costs))
    assert sum(kind["count"] for kind in found["kinds"]) == sum(cost > 0 for cost in costs)
    page = client.get(f"{BOT}/").text
    assert f"<b>{in_points(found['kinds'][0]['cost'])}</b>" in page
    assert f'href="{found["moves"][0]["page"]}"' in page
    assert 'id="mistake-' not in client.get(f"{BOT}/", headers={"HX-Request": "true"}).text
    rarest = found["kinds"][-1]
    listed = client.get(VERSION, {"kind": rarest["kind"]}).json()["moves"]
    assert [move["kind"] for move in listed] == [rarest["kind"]] * rarest["count"]
    page = client.get(f"{BOT}/v1/review/", {"kind": rarest["kind"]}).text
    assert page.count('id="mistake-') == rarest["count"]

    played(own, rivals)
    assert client.post(f"{VERSION}?games=4").json() == found
    assert client.post(f"{VERSION}?seats=3").json()["waiting"] == 3
    assert client.delete(f"{VERSION}?seats=3").json()["status"] == "unasked"
    assert "no games at 4 seats" in client.post(f"{VERSION}?seats=4").json()["detail"]
    more = client.post(VERSION).json()
    assert (more["games"], more["waiting"]) == (5, 5)  # the picked game is not made again


@sqlite_only
def test_a_summary_reads_no_whole_review_yet_gives_the_same_figures(client, match):
    made(client, VERSION)
    wholes = [row.read() for row in Review.objects.order_by("pk")]
    expected = summarise((None, each, each.seats[0]) for each in wholes)
    Review.objects.update(packed=b"")
    found = client.get(VERSION).json()
    assert [found[key] for key in Summary._fields[:5]] == list(expected[:5])
    assert found["kinds"] == msgspec.to_builtins(expected.kinds)
    assert [move["at"] for move in found["moves"]] == [move.at for _, move in expected.moves]


@sqlite_only
def test_a_void_match_leaves_the_summary(client, own, rivals, match, staff):
    played(own, rivals)
    assert made(client, VERSION)["games"] == 4
    Void.objects.create(match=match, reason="The host was ill.", by=staff)
    assert client.post(VERSION).json()["games"] == 2


@sqlite_only
def test_a_game_says_when_its_kinds_are_scaled_down(client, match):
    made(client, f"{API}{game(match)}/review")
    row = Review.objects.get()
    whole = row.read()
    for cost, is_scaled in (0.4, False), (0.6, True):
        moves = [msgspec.structs.replace(each, cost=cost, kind="errs") for each in whole.moves[:2]]
        row.write(msgspec.structs.replace(whole, moves=moves))
        row.save()
        assert ("scaled down" in client.get(f"{game(match)}/").text) == is_scaled


@sqlite_only
def test_a_kind_of_fault_leads_to_the_bots_faults(client, match):
    made(client, f"{VERSION}?games=1")
    row = Review.objects.get()
    row.write(msgspec.structs.replace(row.read(), faults=[FaultCost(9, 0, "crashes", 0.5)]))
    row.save()
    assert f'href="{BOT}/#faults">Crashes<' in client.get(f"{BOT}/v1/review/").text


@sqlite_only
def test_a_bots_page_looks_out_for_a_review_that_is_asked_for_elsewhere(client, match):
    assert 'hx-trigger="every 10s" hx-select="#review"' in client.get(f"{BOT}/").text


@sqlite_only
def test_a_game_that_failed_does_not_keep_the_others_from_being_reviewed(client, match):
    client.post(f"{VERSION}?games=1")
    Review.objects.update(status="parked")
    page = client.get(f"{BOT}/v1/review/").text
    assert ">Review 1 game again<" in page
    assert 'value="2">Review 1 more game<' in page


@sqlite_only
def test_a_persons_game_is_reviewed_only_once_it_is_over(client, owner, rivals):
    unfinished = open_table(owner, GAME, [rivals], first=True)
    assert client.post(f"{API}/tables/{unfinished.pk}/review").status_code == 404
    assert client.post(f"/play/{unfinished.pk}/review/").status_code == 404
    table = finished_table(owner, rivals)
    found = made(client, f"{API}/tables/{table.pk}/review")
    assert {move["seat"] for move in found["moves"]} == {table.seat}
    worst = found["summaries"][0]["moves"][0]
    assert f'href="/play/{table.pk}/#move={worst["at"] + 1}"' in client.get(found["page"]).text


@sqlite_only
def test_a_team_shares_its_reviews_until_a_member_leaves(client, client_of, owner, rivals):
    mate = Player.objects.create_user("mate")
    team = make_team("green", [owner, mate], by=None)
    address = f"{API}{game(played(active_version(owner), rivals))}/review"
    found = made(client, address)
    assert client_of(mate).get(address).json() == found
    assert Review.objects.get().payer_id == team.pk
    mate.team_places.all().delete()
    assert client_of(mate).get(address).status_code == 403


@sqlite_only
def test_held_matches_and_secret_games_stay_out_even_if_they_are_hidden_later(client, own, staff):
    reference = active_version(staff, "secret", as_reference=True)
    Bot.objects.filter(pk=reference.bot_id).update(watchable=False)
    secret, held = played(own, reference), played(own, own, held=True, tournament=None)
    Match.with_held.filter(pk=held.pk).update(queue="tournaments")
    assert client.post(f"{API}{game(secret)}/review").status_code == 403
    assert client.post(f"{API}{game(held)}/review").status_code == 404
    assert client.post(VERSION).status_code == 422

    Bot.objects.update(watchable=True)
    assert made(client, VERSION)["games"] == 2
    Bot.objects.filter(pk=reference.bot_id).update(watchable=False)
    assert client.get(VERSION).json()["moves"] == []
    assert client.get(f"{API}{game(secret)}/review").status_code == 403


@sqlite_only
def test_an_organiser_switches_them_off_and_on(client, client_of, staff, match):
    made(client, f"{API}{game(match)}/review")
    client.post(f"{API}{game(match, leg=1)}/review")

    def offer(value):
        space = f"{API}/spaces/{Space.objects.get().slug}"
        answer = client_of(staff).patch(space, {"offers_reviews": value}, "application/json")
        assert answer.json()["offers_reviews"] is value

    offer(False)
    work()
    assert Review.objects.count() == 1
    assert client.post(VERSION).json() == {"detail": availability.SWITCHED_OFF}
    found = client.get(f"{API}{game(match)}/review").json()
    assert (found["status"], found["moves"]) == ("unavailable", [])
    assert all('id="review' not in client.get(page).text for page in (f"{BOT}/", f"{game(match)}/"))
    offer(True)
    assert "review-graph" in client.get(f"{game(match)}/").text


@sqlite_only
def test_an_owner_has_only_so_many_waiting_and_kept(client, match, own, rivals, monkeypatch):
    monkeypatch.setattr(asking, "MOST_WAITING", 1)
    monkeypatch.setattr(asking, "MOST_KEPT", 1)
    first, second = (f"{API}{game(match, leg)}/review" for leg in (0, 1))
    assert client.post(first).status_code == client.post(first).status_code == 202
    refused = client.post(second)
    assert (refused.status_code, Review.objects.count()) == (429, 1)
    assert "At most 1 of your games" in refused.json()["detail"]
    work()
    assert made(client, second)["status"] == "done"
    assert client.get(first).json()["status"] == "unasked"


@sqlite_only
def test_a_changed_evaluator_or_game_is_told_in_words(client, match, monkeypatch):
    record_games()
    address = f"{API}{game(match)}/review"
    client.post(address)
    with monkeypatch.context() as on_the_worker:
        on_the_worker.setattr(availability, "_digest", lambda _: "another")
        work()
    assert "A worker does not have the server’s evaluator" in client.get(address).json()["problem"]
    assert made(client, address)["status"] == "done"

    monkeypatch.setattr(availability, "_digest", lambda _: "newer")
    found = client.get(address).json()
    assert (found["status"], found["moves"]) == ("failed", [])
    assert "evaluator has changed" in client.get(f"{game(match)}/").text
    assert made(client, address)["status"] == "done"

    client.post(VERSION)
    KnownGame.objects.update(installed=False)
    work()
    assert not Review.objects.under_way()
    assert "no longer installed" in client.get(address).json()["problem"]
    assert "no longer installed" in client.post(VERSION).json()["detail"]


@sqlite_only
def test_a_record_that_the_rules_no_longer_give_fails_in_words(client, match):
    first, second = match.records.read()
    match.records.write([msgspec.structs.replace(first, actions=first.actions[:-1]), second])
    match.records.save()
    found = made(client, f"{API}{game(match)}/review")
    assert (found["status"], found["problem"]) == (
        "failed",
        "The rules of Cheeky Monkey have changed.",
    )


def test_reviews_go_with_their_records_their_age_and_their_owner(client, owner, own, rivals):
    old, new = played(own, rivals), played(own, rivals)
    made(client, VERSION)
    made(client, f"{API}/tables/{finished_table(owner, rivals).pk}/review")
    long_ago = timezone.now() - timedelta(days=9)
    Match.objects.filter(pk=old.pk).update(finished_at=long_ago)
    Review.objects.filter(records=new.pk, leg=0).update(created_at=long_ago)
    with everywhere():
        prune(days=5, megabytes=100)
    assert client.get(VERSION).json()["games"] == 1
    assert "no longer kept" in client.post(f"{API}{game(old)}/review").json()["detail"]
    assert client.post(f"{game(old)}/review/").status_code == 410
    delete_account(owner)
    assert (Review.objects.count(), Records.objects.count()) == (0, 1)


def test_a_space_keeps_its_reviews_to_itself_until_it_is_erased(client, owner, rival, staff):
    space = make_space("course", owner, rival, games=[GAME])
    with within(space):
        give_role(staff, "organiser", by=None)
        match = played(active_version(owner), active_version(rival))
    made(client, f"{API}/spaces/course{game(match)}/review")
    assert client.get(f"{API}{game(match)}/review").status_code == 404
    with within(space):
        space.offers_reviews = False
        assert not making.copy("next", "Next", staff).offers_reviews
        changing.archive()
        erasing.erase()
    erasing.delete_erased_rows()
    assert not Review._base_manager.exists()
