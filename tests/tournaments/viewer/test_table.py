"""The table alone, as live play uses it."""

import pytest

from engine.replay import FrameMaker
from tests.engine.games.playing import seed
from tests.engine.replay.games import CHEEKY, HUNGRY, played_frames, record_of
from tests.tournaments.viewer.boards import READ_BOARD, as_json, expected_board

SIT = """async (json) => {
  const { options, frames } = JSON.parse(json);
  const { createTable } = await import("/static/viewer/table.js");
  const { loadDrawing } = await import("/static/viewer/drawings.js");
  const drawing = await loadDrawing(options.game, frames[0]);
  Object.assign(window, { frames, chosen: [] });
  window.table = createTable(document.getElementById("host"), drawing, { ...options, live: true });
  table.choose(frames[0], (action) => chosen.push(action));
}"""

# Tries every series of clicks that the page offers, with no look at the frame's choices.
EXPLORE = """() => frames.map((frame) => {
  const offered = () => [...document.querySelectorAll("[data-offered], [data-action]")];
  const inReach = (element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 12, top + height / 2));
  };
  const reached = new Set();
  (function explore(clicks) {
    let action;
    table.choose(frame, (chosen) => (action = chosen));
    for (const at of clicks) offered()[at].click();
    if (action) reached.add(action);
    else offered().map(inReach).forEach((seen, at) => seen && explore([...clicks, at]));
  })([]);
  return [...reached].sort();
})"""


def sit(page, game, players, seat, frames):
    options = {"game": game.slug, "players": players, "seat": seat}
    page.evaluate(SIT, as_json({"options": options, "frames": frames}))


def sit_with_hand(page, hand):
    state = HUNGRY.deal(2, seed(0))
    state.hands[0] = hand.split()
    sit(page, HUNGRY, 2, 0, [FrameMaker(HUNGRY, 0, playing=True).frame(state)])


@pytest.mark.parametrize(
    ("game", "kinds"),
    [
        (CHEEKY, {"draw", "stop", "steal", "swap", "stack", "tuck"}),
        (HUNGRY, {"play", "flip", "reveal", "take", "swap", "peek", "skip"}),
    ],
)
def test_clicks_reach_every_legal_action_of_a_whole_game_and_no_other(host, game, kinds):
    record, seen = record_of(game, 3, 1), set()
    for seat in range(3):
        frames = [frame for frame in played_frames(record, seat) if frame.to_move == seat]
        sit(host, game, 3, seat, frames)
        assert host.evaluate(EXPLORE) == [sorted(frame.legal) for frame in frames]
        seen |= {action.split()[0] for frame in frames for action in frame.legal}
    assert seen == kinds


def test_monkeys_go_under_or_over_in_the_order_picked(host):
    sit_with_hand(host, "5 5 9 M M")
    assert host.evaluate(EXPLORE) == [sorted(host.evaluate("frames[0].legal"))]
    sit_with_hand(host, "5 5 9 M M")
    for card in "9", "5":  # another animal starts anew
        host.click(f'[data-target="hand 0 {card}"]')
    assert host.inner_text("[data-action]") == "Play 5"
    host.get_by_role("button", name="Clear").click()
    for card in "M", "5", "M":
        host.click(f'[data-target="hand 0 {card}"]')
    assert host.evaluate("chosen") == ["play M 5 M"]  # nothing could follow, so no button is needed


def test_a_choice_is_made_by_keyboard_and_only_once(host):
    sit_with_hand(host, "5 5 9")
    host.get_by_role("button", name="9", exact=True).focus()
    for key in "Shift+Tab", "Enter", "Escape", "Space", "Space":
        host.keyboard.press(key)
    host.click('[data-target="hand 0 9"]')
    assert host.evaluate("chosen") == ["play 5 5"]
    assert host.locator(".game-table [tabindex], .game-table button").count() == 0


def test_the_focus_comes_back_with_the_next_choice(host):
    state, maker = CHEEKY.replay(2, ["seal"]), FrameMaker(CHEEKY, 0, playing=True)
    frames = [maker.frame(state)]
    state.apply("draw")
    sit(host, CHEEKY, 2, 0, [*frames, maker.frame(state)])
    host.keyboard.press("Tab")
    host.keyboard.press("Enter")
    host.evaluate("table.choose(frames[1], (action) => chosen.push(action))")
    host.keyboard.press("Enter")
    assert host.evaluate("chosen") == ["draw", "draw"]


def test_a_hand_of_36_cards_and_a_stack_of_40_chips_fit_on_a_phone(host):
    state = HUNGRY.deal(6, seed(0))
    state.hands[0] = [card for card in [*map(str, range(1, 12)), "M"] for _ in range(3)]
    state.pile = ["4", "5", "6"] * 10
    for seat in None, 0, 1:
        sit(host, HUNGRY, 6, seat, [FrameMaker(HUNGRY, seat, playing=True).frame(state)])
        assert host.evaluate(READ_BOARD).items() >= expected_board(state, seat).items()

    state = CHEEKY.deal(6, seed(0))
    state.stacks[3], state.front = list(state.bag) * 5, ["monkey"] * 12
    sit(host, CHEEKY, 6, None, [FrameMaker(CHEEKY).frame(state)])
    assert host.evaluate(READ_BOARD).items() >= expected_board(state).items()
