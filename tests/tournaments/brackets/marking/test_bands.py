"""Setting up a gauntlet with bands, and the marks that it gives."""

import json

import pytest
from django.urls import reverse

from engine.proof import verify_tournament
from tests.support.cast import GAME, active_version
from tests.tournaments.brackets.marking.conftest import BANDS
from tests.tournaments.brackets.playing import advance_all, download, run, waiting
from tournaments.brackets.models import Batch, Tournament
from tournaments.brackets.running import controls
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.members.teams.changing import make_team
from tournaments.players.accounts import house_player
from tournaments.players.models import Player


def test_each_member_gets_the_highest_band_and_a_close_case_is_flagged(course, marks):
    for name in ("weak", "fair", "close", "strong"):
        course.upload(name, name)
    Player.objects.create_user("idle")
    course.start()
    assert marks("mark", "final")["fair"] == (None, False)
    assert course.mark().status == "finished"

    assert marks("band", "mark", "flagged") == {
        "weak": (None, 0, False),
        "fair": ("Pass", 50, False),
        "close": ("Merit", 80, True),
        "strong": ("Merit", 80, False),
        "idle": (None, 0, False),
    }
    assert marks("scores")["fair"] == ({"house:random": 1, "house:greedy": 0},)
    played = {
        name: list(
            Batch.objects.filter(attempt__owner__username=name).values_list("rival", "match__seed")
        )
        for name in ("strong", "weak", "close")
    }
    assert len(played["strong"]) <= 4 < len(played["close"])
    assert played["strong"][:2] == played["weak"][:2] == played["close"][:2]  # the same deals
    assert len(set(played["close"])) == len(played["close"])


@pytest.mark.sqlite_only
def test_the_download_verifies_and_a_changed_band_does_not(course, client_of, staff):
    course.upload("ada", "fair")
    course.start()
    lines = download(client_of(staff), course.mark(with_games=True))
    verdict = verify_tournament(lines, course.tournament.seed_hash)
    assert (verdict.bad, verdict.matches) == ([], Batch.objects.count())

    raised = [lines[0], json.dumps(json.loads(lines[1]) | {"band": 1}), *lines[2:]]
    assert "give another band" in verify_tournament(raised).bad[0].reason
    last_match = max(at for at, line in enumerate(lines) if '"type":"match"' in line)
    cut = verify_tournament([*lines[:last_match], lines[-1]])
    assert "before its band is sure" in cut.bad[0].reason


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"bands": BANDS[::-1]}, "lowest first"),
        ({"bands": [BANDS[0] | {"score": 55}]}, "from 0 to 1"),
        ({"bands": [BANDS[0] | {"rival": "house:nobody"}]}, "nobody"),
        ({"bands": [BANDS[0], BANDS[1] | {"name": "pass"}]}, "a name of its own"),
        ({"bands": [BANDS[0], BANDS[1] | {"rival": "random"}]}, "Nobody could get Pass"),
        ({"format": "swiss"}, "Only a gauntlet"),
        ({"rated": True}, "none is rated"),
        ({"place_mark": 10}, "or neither"),
        ({"bands": None, "format": "gauntlet", "late_days": 2}, "a gauntlet with bands"),
    ],
)
def test_a_wrong_set_up_is_refused_in_words(course, post, change, words):
    answer = post("", **{"name": "Cup", "game": GAME, "bands": BANDS} | change)
    assert 400 <= answer.status_code < 500
    assert words in answer.text
    assert not Tournament.objects.exists()


@pytest.mark.sqlite_only
def test_the_form_takes_percent_and_the_preview_has_a_time(course, client_of, staff):
    course.upload("ada", "fair")
    client = client_of(staff)
    fields = {"name": "Cup", "game": GAME, "format": "gauntlet", "band_name": ["Pass", ""]}
    fields |= {"band_mark": ["50", ""], "band_rival": ["greedy", ""], "band_percent": ["55", ""]}
    page = client.post(reverse("new-tournament"), fields, follow=True)
    assert "Likely to take" in page.text
    assert 'value="55"' in client.get("/tournaments/cup/manage/set-up/").text
    client.post("/tournaments/cup/manage/set-up/", fields | {"band_percent": ["57.5", ""]})
    [band] = client.get("/api/v1/tournaments/cup").json()["bands"]
    assert band == {"name": "Pass", "mark": 50, "rival": "house:greedy", "score": 0.575}
    forecast = client.get("/api/v1/tournaments/cup/forecast").json()
    assert 0 < forecast["likely_seconds"] < forecast["worst_seconds"]


def test_a_pause_loses_nothing_and_the_rivals_stay_frozen(course, marks, staff):
    course.upload("ada", "strong")
    tournament = course.start()
    advance_all()
    controls.pause(tournament, staff)
    newer = active_version(house_player(), "greedy")
    assert not waiting(course.mark())
    controls.resume(tournament, staff)
    assert course.mark().status == "finished"
    assert marks("mark") == {"ada": (80,)}
    assert not newer.seats.exists()


def test_a_team_shares_its_band_and_a_place_adds_once_it_is_public(course, marks, staff):
    ada, bob, _ = map(Player.objects.create_user, ("ada", "bob", "cy"))
    make_team("red", [ada, bob], by=None)
    course.upload("ada", "strong")
    course.upload("cy", "fair")
    values = {"name": "Final", "game": GAME, "deals": 1, "hold": True}
    final = create_from_values(values, ["red/strong", "cy/fair"], staff)
    course.start(place_in="final", place_mark=20)
    course.mark()
    controls.start(final, staff)
    run(final)  # cy wins
    assert marks("mark", "final") == {"ada": (80, False), "bob": (80, False), "cy": (50, False)}
    controls.reveal_all(final, staff)
    assert marks("mark", "place") == {"ada": (80, 2), "bob": (80, 2), "cy": (70, 1)}
