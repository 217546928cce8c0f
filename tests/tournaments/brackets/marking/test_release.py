"""Overrides, and what a pupil sees before and after the release."""

from datetime import timedelta

import pytest

from engine.proof import verify_tournament
from tests.tournaments.brackets.playing import download
from tournaments.brackets.models import Batch
from tournaments.members.models import Change
from tournaments.notices.models import Notice
from tournaments.players.models import Player

API = "/api/v1/tournaments/cup"


def test_an_override_is_logged_and_can_be_undone(course, marks, post):
    course.upload("ada", "fair")
    course.start()
    course.mark()
    assert "reason" in post("override", player="ada", mark=65, reason=" ").text
    assert "at most 100" in post("override", player="ada", mark=650, reason="Ill").text
    post("override", player="ada", mark=65, reason="Ill")
    assert marks("band", "earned", "mark") == {"ada": ("Pass", 50, 65)}
    post("undo-override", player="ada")
    assert marks("mark") == {"ada": (50,)}
    assert "not overridden" in post("undo-override", player="ada").text
    logged = Change.objects.filter(kind=Change.Kind.MARKS, player__username="ada").order_by("pk")
    assert [change.text for change in logged] == [
        "Cup: has the mark 65, not 50: Ill",
        "Cup: the override of 65 is undone.",
    ]


@pytest.mark.sqlite_only
def test_a_pupil_sees_nothing_then_their_mark_and_last_their_replays(course, post, client_of):
    course.upload("ada", "fair")
    course.upload("bob", "weak")
    tournament = course.start(bands=[{"name": "Pass", "mark": 51, "rival": "random", "score": 0.5}])
    post("extend", player="bob", until=(course.deadline + timedelta(days=9)).isoformat())
    course.mark(with_games=True)
    ada = client_of(Player.objects.get(username="ada"))
    own, other = (
        Batch.objects.filter(attempt__owner__username=name)[0].match_id for name in ("ada", "bob")
    )

    def open_to_ada(match):
        pages = [f"/matches/{match}/", f"/api/v1/matches/{match}/records"]
        return [ada.get(page).status_code == 200 for page in pages]

    def sees_no_deals():
        assert open_to_ada(own) == [False, False]
        assert ada.get(API).json()["seed"] is None
        assert ada.get(f"{API}/download").status_code == 403
        assert tournament.secret_seed not in ada.get("/tournaments/cup/").text

    sees_no_deals()
    assert ada.get(f"{API}/marks.json").status_code == 403
    assert "not released yet" in ada.get("/tournaments/cup/mark/").text
    assert [ada.get(API).json()[key] for key in ("entrants", "standings", "matches")] == [[]] * 3
    assert ada.get(f"{API}/standings.csv").status_code == 404
    assert ada.get("/api/v1/matches?tournament=cup").json()["items"] == []

    post("release")
    sees_no_deals()
    assert Notice.objects.filter(kind="mark").count() == 2
    [row] = ada.get(f"{API}/marks.json").json()["marks"]
    assert (row["player"], row["mark"]) == ("ada", 51)
    assert "reached the band Pass, which gives 51" in ada.get("/tournaments/cup/mark/").text

    post("extend", player="bob", until=(course.deadline + timedelta(days=1)).isoformat())
    course.mark()
    assert ada.get(API).json()["seed"] == tournament.secret_seed
    assert (open_to_ada(own), open_to_ada(other)) == ([True, True], [False, False])
    assert f"/matches/{own}/" in ada.get("/tournaments/cup/mark/").text
    lines = download(ada, tournament)
    assert not verify_tournament(lines).bad
    assert "bob/" not in "".join(lines)
