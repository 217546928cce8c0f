"""Opening a ladder, ending its final and undoing corrections, also twice or too soon."""

import pytest

from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.tournaments.ladders.driving import board, tend, words, work
from tournaments.ladders import corrections
from tournaments.ladders.forms import LadderForm
from tournaments.ladders.lifecycle import close_ladder, end_final
from tournaments.ladders.models import Ladder

END = "/ladders/long/end-final/"


def open_ladder_by(way, client, **terms):
    terms |= {"slug": "spring", "game": GAME}
    if way == "api":
        return client.post("/api/v1/ladders", terms, content_type="application/json")
    defaults = {field.name: field.value() or "" for field in LadderForm()}
    return client.post("/new-ladder/", defaults | terms)


@pytest.mark.parametrize(("way", "status", "checks"), [("api", 422, 1), ("form", 200, 2)])
def test_a_slug_that_is_taken_just_after_its_check_is_refused(
    staff, client_of, monkeypatch, way, status, checks
):
    full_clean, passed = Ladder.full_clean, []

    def clean_and_be_overtaken(ladder, **options):
        full_clean(ladder, **options)
        passed.append(ladder)
        if len(passed) == checks:
            Ladder.objects.create(slug=ladder.slug, game=GAME, name="The other request's")

    monkeypatch.setattr(Ladder, "full_clean", clean_and_be_overtaken)
    answer = open_ladder_by(way, client_of(staff))
    assert (answer.status_code, "already exists" in answer.text) == (status, True)
    assert Ladder.objects.get().name == "The other request's"


@pytest.mark.parametrize("way", ["api", "form"])
def test_a_ladder_whose_match_could_take_months_is_refused(staff, client_of, way):
    answer = open_ladder_by(way, client_of(staff), deals=1000, move_ms=10_000, table_size=6)
    assert "the limit is 24" in answer.text
    assert not Ladder.objects.exists()


def test_a_second_undo_says_that_it_is_done(ladder, owner, greedy, staff, client_of):
    match = finish(ladder_match(ladder, active_version(owner), greedy), 30)
    corrections.void_match(match, "Slow host.", staff)
    verdict, browser = corrections.disqualify(owner, "Cheating.", staff), client_of(staff)
    for address, first, second in [
        (f"/matches/{match.pk}/void/undo/", "is no longer void", "is not void"),
        (f"/corrections/{verdict.pk}/undo/", "of owner is undone", "is already undone"),
    ]:
        assert first in browser.post(address, follow=True).text
        assert second in browser.post(address, follow=True).text
    assert board(ladder)[greedy].rating.games == 50


def figures(ladder):
    return [
        (version, entry.rank, round(entry.rating.elo), entry.rating.games)
        for version, entry in board(ladder).items()
    ]


@pytest.fixture
def finalists(long_ladder, owner, rival, greedy):
    """With a match each against the anchor, before any final."""
    strong, weak = active_version(owner), active_version(rival)
    finish(ladder_match(long_ladder, strong, greedy), 600)
    finish(ladder_match(long_ladder, weak, greedy), 400)
    return strong, weak


def test_a_final_that_is_ended_at_once_keeps_what_the_ladder_knew(
    long_ladder, finalists, greedy, staff, client_of, rng
):
    known = figures(long_ladder)
    voided = finish(ladder_match(long_ladder, *finalists), 0)
    close_ladder(long_ladder)
    corrections.void_match(voided, "Slow host.", staff)

    browser = client_of(staff)
    asked = words(browser.post(END))
    assert "0 of up to 6,000 games. That is too few to rank every bot" in asked
    assert "Every bot will have a rank." in asked
    assert long_ladder.row.get().has_final_games_left
    for _ in range(2):
        page = browser.post(END, {"confirmed": "yes"}, follow=True).text
        assert ("The final is over." in page, "End the final" in page) == (True, False)
    assert work(rng) == []
    assert figures(long_ladder) == known
    assert "the games from before it count too" in words(browser.get("/ladders/long/"))
    closed = browser.get("/api/v1/ladders/long").json()["ladder"]
    assert (closed["status"], closed["counts_earlier_games"]) == ("closed", True)


def test_a_short_finals_games_are_added_to_the_earlier_ones(
    long_ladder, finalists, greedy, staff, client_of, rng
):
    (strong, weak), late = finalists, active_version(staff)
    close_ladder(long_ladder)
    finish(ladder_match(long_ladder, strong, weak), 700)
    tend(rng)
    assert "1 of its 4 bots will have no Elo and no rank" in words(client_of(staff).post(END))
    end_final(long_ladder)
    work(rng)
    table = [(version, rank, games) for version, rank, _, games in figures(long_ladder)]
    assert table == [(strong, 1, 2000), (greedy, 2, 2000), (weak, 3, 2000), (late, None, 0)]


def test_a_final_that_has_ranked_everyone_stands_alone(
    long_ladder, finalists, greedy, staff, client_of, rng
):
    lucky, unlucky = finalists
    close_ladder(long_ladder)
    finish(ladder_match(long_ladder, lucky, greedy), 450)
    finish(ladder_match(long_ladder, unlucky, greedy), 550)
    fresh = figures(long_ladder)
    assert "will count only these. Every bot will have a rank." in words(client_of(staff).post(END))
    end_final(long_ladder)
    work(rng)
    assert figures(long_ladder) == fresh
    assert "only the fresh games of its final count" in client_of(staff).get("/ladders/long/").text


def test_a_bot_that_is_cleared_after_the_final_is_not_promised_a_rank(
    long_ladder, finalists, owner, staff, client, rng
):
    verdict = corrections.disqualify(owner, "A mistake.", staff)
    close_ladder(long_ladder, games=1000)
    work(rng)
    corrections.undo_disqualification(verdict)
    tend(rng)
    assert client.get("/api/v1/ladders/long").json()["entries"][-1]["status"] == "unranked"
    for address in ("/ladders/long/", finalists[0].bot.get_absolute_url()):
        page = words(client.get(address))
        assert "played no game that counts" in page
        assert "provisional" not in page
