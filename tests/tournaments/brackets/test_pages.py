from itertools import combinations

import pytest
from django.contrib.auth.models import AnonymousUser

from tests.tournaments.brackets.playing import advance_all, finish, run, waiting
from tournaments.brackets.reports.drawing import draw
from tournaments.brackets.reports.report import TournamentReport

pytestmark = pytest.mark.sqlite_only


@pytest.mark.parametrize(
    ("entrants", "values"),
    [
        (5, {"third_place": True}),
        (13, {"format": "double-elimination"}),
        (17, {"table_size": 4}),
    ],
)
def test_no_boxes_of_a_bracket_overlap_or_stick_out(set_up, entrants, values):
    drawing = draw(TournamentReport(set_up(entrants, **values), AnonymousUser()))
    assert drawing.paths
    for one, other in combinations(drawing.boxes, 2):
        assert one.x != other.x or one.y + one.height < other.y or other.y + other.height < one.y
    assert all(0 < box.y < drawing.height - box.height for box in drawing.boxes)


@pytest.mark.parametrize("address", ["/tournaments/cup/", "/tournaments/cup/projector/"])
def test_a_page_is_sent_again_only_when_there_is_news(started, client, address):
    tournament = run(started(4), rounds=0)
    seen = {"Seen": client.get(address).context["report"].stamp}
    assert client.get(address, headers=seen).status_code == 204
    finish(waiting(tournament)[0])
    advance_all()
    assert "1 of 3 matches played" in client.get(address, headers=seen).text


def test_a_swiss_states_its_tie_breaks(started, client):
    run(started(3, format="swiss"))
    assert "then Buchholz" in client.get("/tournaments/cup/?round=nonsense").text


def test_a_tournaments_name_stays_text(set_up, staff, client_of):
    set_up(2, name="<i>Cup", slug="cup", description="<i>Rules")
    pages = [
        "",
        "cup/",
        "cup/projector/",
        "cup/manage/",
        "cup/manage/set-up/",
    ]
    for address in ["/", *(f"/tournaments/{page}" for page in pages)]:
        text = client_of(staff).get(address).text
        assert "&lt;i&gt;Cup" in text
        assert "<i>" not in text


def test_a_large_knockout_shows_its_early_rounds_and_last_ranks_when_asked(
    started, client, monkeypatch
):
    monkeypatch.setattr("tournaments.brackets.reports.drawing.MOST_BOXES", 4)
    monkeypatch.setattr("tournaments.brackets.views.public.MOST_ROWS", 4)
    run(started(8), rounds=0)

    def shown(query):
        page = client.get(f"/tournaments/cup/{query}").text
        return [page.count(part) for part in ('class="box', "<tr data-owner", "?whole=true#")]

    assert shown("") == [3, 4, 2]
    assert shown("?whole=true")[:2] == [7, 8]
