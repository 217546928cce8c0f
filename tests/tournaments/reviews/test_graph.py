"""The graph of a review in a browser, on the site and in the page of `arena view`."""

import pytest
import typer
from playwright.sync_api import expect
from typer.testing import CliRunner

from engine.records import encode_records
from engine.review import review_game
from engine.review.results import in_points
from tests.engine.replay.games import CHEEKY, record_of
from tests.tournaments.reviews.playing import work
from tournaments.cli.view import view

RECORD = record_of(CHEEKY, 2, bots=["house:random", "mine"])


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(view)

    def run(record, *options):
        (tmp_path / "games").write_bytes(encode_records([record]))
        files = [str(tmp_path / "games"), "--output", str(tmp_path / "page.html")]
        return CliRunner().invoke(app, [*files, *options])

    return run


def expect_move(page, index):
    expect(page.locator(".graph-plot")).to_have_attribute("aria-valuenow", str(index))
    expect(page.locator(".move-list [aria-current]")).to_have_attribute("value", str(index))


def test_keys_and_presses_lead_to_the_mistakes(run, tmp_path, page):
    review = review_game(RECORD, [1])
    first, second, *_, last = mistakes = [move for move in review.moves if move.kind]
    assert run(RECORD, "--review", "--move", str(first.at + 1)).exit_code == 0
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((tmp_path / "page.html").as_uri())
    expect_move(page, first.at + 1)
    told = f"{in_points(first.cost)} points. Seat 1 {first.kind}. Best was {first.best}."
    expect(page.locator(".graph-told")).to_contain_text(told)
    expect(page.locator(".options mark")).to_have_text(first.action)
    expect(page.locator(f".options [data-grade={first.grade}]")).to_contain_text(first.action)
    expect(page.locator(".graph-signs .grade")).to_have_count(len(mistakes))
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    for key, move in [("n", second), ("p", first), ("p", last)]:
        page.keyboard.press(key)
        expect_move(page, move.at + 1)
    page.locator(".graph-signs .grade").last.click()  # the costliest lies on top
    expect(page.locator(".graph-told")).to_contain_text(" points. Seat 1 ")

    page.get_by_role("button", name="Seat 0").click()
    expect(page.get_by_label("Next mistake")).to_be_disabled()
    width = page.locator(".graph-plot").bounding_box()["width"]
    page.locator(".graph-plot").click(position={"x": width * 20 / len(RECORD.actions), "y": 30})
    expect(page.locator(".graph-plot")).not_to_have_attribute("aria-valuenow", str(last.at + 1))
    shown = int(page.locator(".graph-plot").get_attribute("aria-valuenow"))
    assert abs(shown - 20) <= 1
    figures = [float(text) for text in page.locator(".graph-key b").all_inner_texts()]
    assert figures == pytest.approx([100 * each for each in review.chances[shown]], abs=0.06)


def test_a_house_bot_is_judged_if_the_page_opens_at_its_move(run, tmp_path):
    assert run(RECORD, "--review", "--move", "1").exit_code == 0
    assert '"seats":[0,1]' in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--as", "yours"], "Give --as one of"), (["--move", "9999"], "first game has only")],
)
def test_a_wrong_bot_or_move_is_refused(run, options, words):
    result = run(RECORD, *options)
    assert (result.exit_code, words in result.output) == (2, True)


@pytest.mark.sqlite_only
def test_the_graph_appears_at_the_same_move_when_the_worker_is_done(
    live_server, page, sign_in, owner, match
):
    sign_in(owner)
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{live_server.url}/matches/{match.pk}/games/0/0/#move=7")
    page.get_by_role("button", name="Review this game").click()
    page.get_by_text("The review waits").wait_for()
    expect(page.locator(".graph")).to_be_hidden()
    work()
    expect_move(page, 7)
    link = page.locator(".review-moves a").first
    link.click()
    expect_move(page, int(link.inner_text().split()[-1]))
    expect(page.locator(".graph-told")).to_contain_text("Best was")
