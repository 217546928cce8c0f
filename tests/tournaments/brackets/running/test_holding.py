"""Results that are held back reach the public by no way at all."""

import re

import pytest

from tests.support.cast import GAME
from tests.tournaments.brackets.playing import last_name_wins, run
from tournaments.ladders.models import RatingChange
from tournaments.matches.models import Match, Seat
from tournaments.players.models import Player

PAGES = ["/", "/matches/", "/tournaments/", "/api/v1/tournaments", "/api/v1/tournaments/cup"]
PAGES += [f"/bots/{GAME}/a/bot/{page}" for page in ("", "matches/")]
PAGES += [f"/api/v1/ladders/{GAME}", "/api/v1/tournaments/cup?held=true"]
PAGES += [f"/tournaments/cup/{page}" for page in ("", "?held=true", "?round=2", "projector/")]
PAGES += [f"/tournaments/cup/{file}?held=true" for file in ("standings.csv", "results.json")]
PAGES += ["/tournaments/cup/tournament.jsonl.gz"]


def seen_by(client):
    def text(address):
        response = client.get(address)
        # Tokens and "ago" differ from one request to the next.
        return re.sub(r'value="\w{64}"|brief">[^<]*<', "", response.text)

    return {address: text(address) for address in PAGES}


@pytest.mark.parametrize("format", ["double-elimination", "swiss"])
@pytest.mark.one_case_on_postgresql
def test_nothing_that_a_player_sees_changes_while_held_rounds_are_played(
    ladder, started, post, client_of, format
):
    tournament = run(started(4, format=format, rated=True), rounds=0)
    post("hold")
    run(tournament, rounds=1)
    player = Player.objects.get(username="a")
    entrant = client_of(player)
    before, refusal = seen_by(entrant), post("withdraw", player, bot="a/bot").json()

    run(tournament, last_name_wins)
    post("replay", match=Match.with_held.latest("pk").pk, reason="Held")
    assert run(tournament).status == "finished"
    for address, answer in seen_by(entrant).items():
        assert answer == before[address], address
    assert post("withdraw", player, bot="a/bot").json() == refusal
    assert tournament.secret_seed not in str(before)
    assert (Match.objects.count(), Seat.objects.count()) == (2, 4)

    for match in Match.with_held.filter(held=True):
        page, api = f"/matches/{match.pk}/", f"/api/v1/matches/{match.pk}"
        for address in (page, f"{page}records.jsonl", api, f"{api}/records", f"{api}/logs"):
            assert entrant.get(address).status_code == 404


def test_each_reveal_shows_and_rates_one_more_round(ladder, started, post, shown):
    tournament = run(started(4, rated=True, hold=True))
    assert (shown()["matches"], RatingChange.objects.count()) == ([], 0)
    for matches, status in [(2, "running"), (3, "finished")]:
        assert shown()["seed"] is None
        post("reveal")
        run(tournament)
        assert (len(shown()["matches"]), shown()["status"]) == (matches, status)
        assert (Match.objects.count(), RatingChange.objects.count()) == (matches, 2 * matches)
    assert shown()["seed"] == tournament.secret_seed
    assert "No results are held" in post("reveal").json()["detail"]


def test_a_round_can_be_revealed_while_it_is_played_but_not_before(started, post, shown):
    tournament = run(started(4, hold=True), rounds=0)
    post("reveal")
    assert [match["scores"] for match in shown()["matches"]] == [None, None]
    assert "has not begun" in post("reveal").json()["detail"]
    run(tournament)
    assert len(shown()["matches"]) == 2
    assert post("reveal-all").json()["status"] == "finished"


def test_a_disqualification_shows_at_once_and_so_does_its_reason(started, post, client):
    run(started(2, hold=True))
    post("disqualify", bot="b/bot", reason="Copied")
    assert "Disqualified b/bot: Copied" in client.get("/tournaments/cup/").text


def test_staff_see_held_results_only_when_they_ask(started, client_of, staff):
    run(started(2, hold=True))
    organiser = client_of(staff)
    for address in ("", "projector/", "projector/?held=true", "manage/"):
        assert "Champion" not in organiser.get(f"/tournaments/cup/{address}").text
    assert "Champion" in organiser.get("/tournaments/cup/?held=true").text
    assert len(organiser.get("/api/v1/tournaments/cup/results.json?held=true").json()) == 2
    assert "held back" in organiser.get(Match.with_held.get().get_absolute_url()).text
