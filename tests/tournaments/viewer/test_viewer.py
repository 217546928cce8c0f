import pytest
from playwright.sync_api import expect

from engine.records import FaultMark
from engine.replay import Annotation, replay_of
from tests.engine.replay.games import CHEEKY, HUNGRY, positions, record_of
from tests.tournaments.viewer.boards import as_json, assert_steps_through

MARKUP = '</script><img src="x" onerror="alert(1)"><b>bold</b>'
OPEN = """async (json) => {
  const { replays, annotations } = JSON.parse(json);
  const { createViewer } = await import("/static/viewer/viewer.js");
  const load = async (seat) => {
    if (window.offline) throw new Error("No connection.");
    return replays.find((replay) => replay.seat === seat);
  };
  await createViewer(document.getElementById("host")).open({ load, annotations });
}"""


def watch(page, record, seats=(), annotations=None):
    replays = [replay_of(record, seat) for seat in (None, *seats)]
    page.evaluate(OPEN, as_json({"replays": replays, "annotations": annotations or {}}))


def wait_for_move(page, index):
    page.locator(f'[data-frame="{index}"]').wait_for()


@pytest.mark.parametrize(
    ("game", "players", "seat", "width"),
    [(CHEEKY, 2, None, 390), (HUNGRY, 2, None, 390), (HUNGRY, 4, 2, 1200)],
)
def test_every_move_draws_the_engines_state(host, game, players, seat, width):
    record = record_of(game, players, 7)
    host.set_viewport_size({"width": width, "height": 900})
    if seat is not None:
        host.goto(f"{host.url}#seat={seat}")
    watch(host, record, [seat])
    assert_steps_through(host, positions(record), len(record.actions) + 1, seat)
    assert host.inner_text(".outcome") == replay_of(record).frames[-1].result.text


def test_keys_slider_list_and_address_all_move_through_the_game(host):
    record = record_of(HUNGRY, 2)
    host.goto(f"{host.url}#game=4&move=9")
    watch(host, record, [1])
    wait_for_move(host, 9)
    last = len(record.actions)
    for key, index in [("ArrowRight", 10), ("Shift+ArrowRight", 20), ("End", last), ("Home", 0)]:
        host.keyboard.press(key)
        wait_for_move(host, index)
    host.get_by_role("slider").fill("15")
    wait_for_move(host, 15)
    host.click('.move-list [value="13"]')
    host.get_by_label("Perspective").select_option("1")
    host.wait_for_url("**/#game=4&move=13&seat=1")
    assert host.locator('[data-zone="hand 0"] .piece:not([data-face="?"])').count() == 0

    host.goto(host.url.replace("move=13&seat=1", "move=99999&seat=7"))
    wait_for_move(host, last)
    assert host.get_by_label("Perspective").input_value() == ""


def test_it_plays_at_the_chosen_speed_until_paused_or_over(host):
    record = record_of(CHEEKY, 2)
    watch(host, record)
    host.clock.install(time=0)
    host.clock.pause_at(600)
    host.get_by_label("Speed").select_option("2")
    host.get_by_label("Play (Space)").click()
    host.clock.run_for(2000)
    host.get_by_label("Pause").click()
    host.clock.run_for(2000)
    wait_for_move(host, 4)

    host.get_by_role("slider").fill(str(len(record.actions) - 2))
    host.keyboard.press("Space")
    host.clock.run_for(2000)
    wait_for_move(host, len(record.actions))
    assert host.get_by_label("Play (Space)").is_visible()


def test_pieces_fly_unless_motion_is_unwanted(host):
    step = """(count) => Array.from({ length: count }, () => {
      document.querySelector('[aria-label^="Forward"]').click();
      return document.getAnimations().filter((each) => each.effect.target.dataset.flying === "");
    }).map((flying) => flying.length > 0)"""
    record = record_of(HUNGRY, 2, 3)
    watch(host, record)
    assert host.evaluate(step, 3) == [False] * 3
    host.emulate_media(reduced_motion="no-preference")
    moves = [action != "skip" for action in record.actions[3:30]]
    assert host.evaluate(step, len(moves)) == moves
    host.locator("[data-flying]").last.wait_for(state="detached")


def test_the_owner_sees_notes_logs_and_names_as_text(host):
    record = record_of(HUNGRY, 2, bots=[MARKUP, "x" * 200], faults=[FaultMark(0, "crash", 0)])
    annotation = Annotation(note=MARKUP, ms=3.14, log=MARKUP * 9, fault=MARKUP)
    watch(host, record, [1], {0: annotation})
    host.keyboard.press("ArrowRight")
    for part in (".plate-bot", ".bot-note", ".decision .fault-notice"):
        assert host.locator(part).first.text_content() == MARKUP
    assert host.text_content(".bot-log") == MARKUP * 9
    assert host.text_content(".time-used") == "3.1 ms"
    legal = list(next(positions(record)).legal_actions())
    assert host.locator(".legal-actions li").all_text_contents() == legal
    assert host.text_content(".legal-actions mark") == record.actions[0]
    assert host.locator("img").count() == 0
    assert host.evaluate("document.documentElement.scrollWidth") == 390

    host.get_by_label("Perspective").select_option("1")
    expect(host.locator(".bot-note")).to_have_count(0, timeout=120_000)


def test_a_failed_load_says_so_and_can_be_tried_again(host):
    host.evaluate("window.offline = true")
    watch(host, record_of(HUNGRY, 2))
    assert "could not be loaded. No connection." in host.inner_text(".replay-message")
    host.evaluate("window.offline = false")
    host.get_by_text("Try again").click()
    wait_for_move(host, 0)


def test_full_screen_enlarges_the_table_to_fit(host):
    host.set_viewport_size({"width": 1920, "height": 1080})
    watch(host, record_of(HUNGRY, 6))
    before = host.locator(".felt").bounding_box()
    host.get_by_label("Full screen").click()
    host.locator('.replay:fullscreen[style*="font-size"]').wait_for()
    assert host.locator(".felt").bounding_box()["height"] > 1.3 * before["height"]
    assert host.locator(".replay").evaluate("root => root.scrollHeight <= root.clientHeight")


def test_in_a_short_window_the_whole_table_shows_above_its_controls(host):
    watch(host, record_of(HUNGRY, 5))
    for width in (360, 600, 1280):
        host.set_viewport_size({"width": width, "height": 640})
        host.evaluate("dispatchEvent(new Event('resize'))")
        table, controls = (
            host.locator(part).bounding_box() for part in (".game-table", ".replay-controls")
        )
        assert table["y"] + table["height"] <= controls["y"] + 1
        assert table["height"] + controls["height"] <= 641
