"""The table of a game that has no drawing in JavaScript."""

import msgspec
import pytest
from playwright.sync_api import expect

from engine.replay import Choice, FrameMaker, replay_of
from engine.replay.changes import changes
from tests.engine.games.playing import seed
from tests.engine.replay.games import CHEEKY, played_frames, positions, record_of
from tests.support.examples import EXAMPLES
from tests.support.games import COUNTING
from tests.tournaments.viewer.boards import as_json
from tests.tournaments.viewer.test_table import sit
from tests.tournaments.viewer.test_viewer import watch
from tournaments.cli.record_files import AnnotatedGame
from tournaments.cli.view_page import page_of

MARKUP = "<img src=x onerror=alert(1)>"
OFFER_AGAIN = "(at) => table.choose(frames[at], (action) => chosen.push(action))"
# The table's size and its parts' places, at each move of the replay.
MEASURE = """() => [...document.querySelectorAll(".move-list li")].map((move) => {
  move.click();
  return [...document.querySelectorAll(".felt, [data-place]")].map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x, y + scrollY, width, height];
  }).flat();
})"""


@pytest.fixture
def example(add_game):
    return lambda slug: add_game(slug, copy_of=EXAMPLES[slug])


def show_views(page, *views, actions=()):
    """Shows made-up views in turn, and offers these actions at the last."""
    frame = FrameMaker(CHEEKY, 0).frame(CHEEKY.deal(2, seed(0)))
    frames = [
        msgspec.structs.replace(
            frame,
            index=index,
            board={"$views": [view]},
            choices=[Choice(action, action) for action in actions],
        )
        for index, view in enumerate(views)
    ]
    sit(page, CHEEKY, 2, 0, frames)
    page.evaluate(OFFER_AGAIN, len(views) - 1)


def test_a_view_is_laid_out_by_its_shape_with_what_changed_marked(host):
    before = {
        "rows": ["...", ".X.", "..."],
        "hands": [[1, 2, 3], [4, 5, 6]],
        "words": ["red", "tan", "sky"],
        "text": "+---+\n|x .|\n|. .|\n+---+\nDice: 3 4",
        MARKUP: {MARKUP: MARKUP},
    }
    after = before | {
        "rows": ["O..", ".X.", "..."],
        "words": ["new", "red", "tan", "sky"],
        "text": "+---+\n|x .|\n|. o|\n+---+\nDice: 6 6",
    }
    show_views(host, before, after)
    assert host.locator(".plain-grid td").count() == 9
    assert host.locator(".plain-rows > li").count() == 2
    assert host.locator(".plain-lines > span").all_text_contents() == after["text"].split("\n")[:4]
    assert sorted(host.locator("[data-changed]").all_text_contents()) == ["6 6", "O", "new", "o"]
    assert host.inner_text(".felt").count(MARKUP) == 3
    assert host.locator(".felt img").count() == 0
    assert host.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_position_in_fen_is_a_board_whose_pieces_can_be_moved(host):
    actions = ["Nbd2", "Nfd2", "e4", "exd4", "O-O", "a8=Q+", "a8=N"]
    show_views(host, "4k3/P7/8/8/3p4/4PN2/8/1N2K2R w K - 0 1", actions=actions)
    for squares in "f3 d2", "e3 d4", "e3 e4", "e1 g1", "a7 a8":
        host.evaluate(OFFER_AGAIN, 0)
        for square in squares.split():
            host.click(f"[data-target={square}]")
    assert host.locator("[data-action]").all_text_contents() == ["a8=Q+", "a8=N"]
    assert host.evaluate("chosen") == ["Nfd2", "exd4", "e4", "O-O"]


@pytest.mark.parametrize(
    ("text", "actions", "clicks"),
    [
        (" 4 +++\n 3 +O+\n 2 +X+\n 1 +++\n   ABC", ["B c2", "B a1", "pass"], ["c2"]),
        ("2bbb\n1.w.\n abc", ["a2b1*", "a2a1"], ["a2", "b1"]),
        ("Pass: left\n\nHand:\nS QT\nH none\nD 4\nC none", ["TS", "4D"], ["TS"]),
    ],
)
def test_squares_and_cards_that_text_names_can_be_clicked(host, text, actions, clicks):
    show_views(host, {"observation": text}, actions=actions)
    for name in clicks:
        host.click(f"[data-target='{name}']")
    assert host.evaluate("chosen") == actions[:1]


def test_a_replay_stays_still_and_each_seat_has_what_it_knew(host, example):
    host.set_viewport_size({"width": 1200, "height": 800})
    for slug in "sealed-bids", "small-poker":
        record = record_of(example(slug), 3)
        watch(host, record, seats=[1])
        first, *others = host.evaluate(MEASURE)
        assert others == [pytest.approx(first, abs=1)] * len(record.actions)
    cards = host.locator("[data-place$='card/'] > :last-child")
    assert cards.all_text_contents() == record.chance
    expect(host.locator("[data-seat='2'] .plate")).to_contain_text(f"{abs(record.scores[2])} point")
    host.get_by_label("Perspective").select_option("1")
    expect(cards).to_have_text([record.chance[1]])


def test_the_page_of_arena_view_needs_no_drawing(page, example, tmp_path):
    record = record_of(example("sealed-bids"), 2)
    (tmp_path / "page.html").write_text(page_of("Bids", [AnnotatedGame(record, {})]), "utf-8")
    page.goto(f"{(tmp_path / 'page.html').as_uri()}#move=1&seat=1")
    expect(page.locator(".told")).to_have_text("Seat 0 makes a hidden move.")
    expect(page.locator(".plain-view")).to_have_css("display", "flex")


def test_a_click_anywhere_in_a_column_makes_its_action(host, example):
    game = example("connect-four")
    state = game.replay(2, [])
    sit(host, game, 2, 0, [FrameMaker(game, 0, playing=True).frame(state)])
    cell = host.locator(".plain-grid td").nth(7 * 2 + 4)
    cell.hover()
    assert host.locator("[data-pointed]").count() == 6
    cell.click()
    assert host.evaluate("chosen") == ["4"]


def test_one_of_thousands_of_actions_is_found_by_typing(host, example):
    game = example("rectangles")
    sit(host, game, 2, 0, [FrameMaker(game, 0, playing=True).frame(game.replay(2, []))])
    assert host.locator("[data-action]").count() < 100
    host.keyboard.type("none such")
    host.keyboard.press("Enter")
    expect(host.locator(".choice-bar")).to_contain_text("No legal move")
    host.get_by_role("searchbox").fill("11 0 1 1")
    host.keyboard.press("Enter")
    assert host.evaluate("chosen") == ["11 0 1 1"]


def test_svg_is_shown_as_a_picture_that_runs_nothing(host, add_game):
    markup = '<svg viewBox="0 0 9 9"><script>top.ran = 1</script><circle r="4"/></svg>'
    scene = f"from arena_game.drawing import Svg\ndef draw(view): return Svg({markup!r})"
    watch(host, record_of(add_game("counting", COUNTING | {"scene.py": scene}), 2))
    host.locator(".plain-picture").evaluate("(picture) => picture.decode()")
    assert host.evaluate("window.ran") is None


def test_a_person_plays_on_when_a_drawing_in_javascript_fails(host, add_game):
    broken = "export const centre = () => { throw new Error('broken'); };"
    game = add_game("broken", {"viewer/drawing.js": broken}, copy_of=CHEEKY.folder)
    sit(host, game, 2, 0, played_frames(record_of(game, 2), 0)[:1])
    expect(host.locator(".table-caption")).to_contain_text("drawing failed")
    host.get_by_role("button", name="Draw").click()
    assert host.evaluate("chosen") == ["draw"]


def test_boards_are_rebuilt_from_their_changes(host, example):
    rebuild = """async (json) => {
      const { withWholeBoards } = await import("/static/viewer/changes.js");
      return withWholeBoards({ frames: JSON.parse(json) }).frames.map((frame) => frame.board);
    }"""
    boards = [frame.board for frame in replay_of(record_of(example("connect-four"), 2)).frames[:4]]
    boards += [state.view(0) for state in positions(record_of(example("sealed-bids"), 2))]
    sent = [{"board": changes(*pair)} for pair in zip([None, *boards], boards, strict=False)]
    assert host.evaluate(rebuild, as_json(sent)) == boards
