"""Reads the drawn board, and says what the engine's state should look like on it."""

import msgspec

READ_BOARD = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const faces = (zone) => all(".piece", zone).flatMap(
    ({ dataset }) => Array(Number(dataset.copies ?? 1)).fill(dataset.face));
  const felt = document.querySelector(".felt");
  const edge = felt.getBoundingClientRect();
  const inside = (piece) => {
    const { left, right } = piece.getBoundingClientRect();
    const home = piece.closest(".seat-panel")?.getBoundingClientRect() ?? edge;
    return left >= home.left && right <= home.right;
  };
  return {
    zones: Object.fromEntries(all("[data-zone]").map((zone) => [zone.dataset.zone, faces(zone)])),
    counts: all(".bag-contents b, .heap .zone-label b").map((each) => Number(each.textContent)),
    toMove: all("[data-to-move]").map((panel) => Number(panel.dataset.seat)),
    fits: document.documentElement.scrollWidth <= innerWidth && all(".piece", felt).every(inside),
    layout: all(".seat-panel, .felt-centre, .table-caption, .replay-controls")
      .map((part) => [part.offsetTop, part.offsetLeft, part.offsetHeight]).join(),
  };
}"""

STEP_THROUGH = f"""(count) => Array.from({{ length: count }}, () => {{
  const board = ({READ_BOARD})();
  document.querySelector('[aria-label^="Forward"]').click();
  return board;
}})"""


def as_json(value):
    """Playwright passes one string much faster than a tree of values."""
    return msgspec.json.encode(value).decode()


def expected_board(state, seat=None):
    zones, counts = _cheeky(state) if hasattr(state, "bag") else _hungry(state, seat)
    to_move = [] if state.over else [state.seat]
    return {"zones": zones, "counts": counts, "toMove": to_move, "fits": True}


def _cheeky(state):
    stacks = {f"stack {seat}": stack for seat, stack in enumerate(state.stacks)}
    return {"bag": [], "front": state.front, **stacks}, list(state.bag.values())


def _hungry(state, watcher):
    def known(cards, owner=None):
        return cards if watcher in (None, owner) else ["?"] * len(cards)

    zones = {
        "draw": known(state.draw_pile[:1]),
        "pile": state.pile,
        "discards": state.discards[-1:],
    }
    for seat, row in enumerate(state.rows if watcher is None else state.view(watcher)["rows"]):
        zones[f"hand {seat}"] = known(state.hands[seat], seat)
        zones |= {f"slot {seat} {slot}": [card] if card else [] for slot, card in enumerate(row)}
    return zones, [len(state.draw_pile), len(state.pile), len(state.discards)]


def assert_steps_through(page, positions, count, seat=None):
    """From the first move on, the board is the engine's state, and the layout stands still."""
    boards = msgspec.json.decode(page.evaluate(f"n => JSON.stringify(({STEP_THROUGH})(n))", count))
    assert len({board.pop("layout") for board in boards}) == 1
    for board, state in zip(boards, positions, strict=True):
        assert board == expected_board(state, seat), len(state.actions)
