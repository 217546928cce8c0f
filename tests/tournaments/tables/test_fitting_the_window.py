"""What a person needs is in sight without scrolling, on the site's own pages."""

from random import Random

import pytest
from playwright.sync_api import expect

from arena_game import GAMES
from tests.support.cast import active_version, ladder_match
from tournaments.ladders.models import Ladder
from tournaments.ladders.tasks import play_ladder_match
from tournaments.tables.playing import open_table

pytestmark = pytest.mark.sqlite_only

# Also that nothing lies over it.
IN_SIGHT = """(element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const at = (y) => document.elementFromPoint((left + right) / 2, y);
  return element.contains(at(top + 2)) && element.contains(at(bottom - 2));
}"""


def in_sight(page, *selectors):
    return [each for each in selectors if page.locator(each).evaluate(IN_SIGHT)]


@pytest.mark.parametrize("game", GAMES)
def test_on_a_phone_at_six_seats_the_persons_own_pieces_are_in_sight(
    live_server, page, sign_in, owner, rival, game
):
    table = open_table(owner, game, [active_version(rival, game=game)] * 5, first=True)
    sign_in(owner)
    for width, height in (390, 664), (360, 560):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(live_server.url + table.get_absolute_url())
        expect(page.locator("#status")).to_have_text("Your move")
        needed = [".felt-centre", ".felt-side[data-own]", ".choice-bar"]
        assert in_sight(page, *needed) == needed


def test_on_a_small_laptop_a_replay_opens_with_its_controls_in_sight(
    live_server, page, sign_in, ladder, owner, rival
):
    sign_in(owner)
    page.set_viewport_size({"width": 1366, "height": 680})
    for game in GAMES:
        ladder = Ladder.objects.get(slug=game)
        ladder.deals = 1
        versions = [active_version(player, game=game) for player in (owner, rival)]
        play_ladder_match((match := ladder_match(ladder, *versions)).pk)
        table = open_table(owner, game, [versions[1]] * 5, first=True)
        state, rng = table.state(), Random(1)
        while not state.over:
            state.apply(rng.choice(state.legal_actions()))
        table.advance(state, [])
        for address in f"/matches/{match.pk}/games/0/0/", table.get_absolute_url():
            page.goto(live_server.url + address)
            page.wait_for_selector(".felt")
            needed = [".felt", ".table-caption", ".replay-controls"]
            assert in_sight(page, *needed) == needed
