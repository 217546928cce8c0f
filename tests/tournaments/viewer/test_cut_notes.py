"""A replay whose notes or logs were cut says so."""

from playwright.sync_api import expect

from engine.replay import Annotation
from tests.engine.replay.games import CHEEKY, record_of
from tests.tournaments.viewer.test_viewer import wait_for_move, watch

WHY = "The logs of this game are <b>cut</b>."


def test_the_reason_is_in_sight_from_the_start_and_its_move_is_marked(host):
    watch(host, record_of(CHEEKY, 2), annotations={1: Annotation(cut=(WHY,))})
    wait_for_move(host, 0)
    expect(host.get_by_role("note")).to_have_text(WHY)
    expect(host.locator(".move-list li").nth(2).locator(".move-mark")).to_have_text("cut")
    host.locator(".move-list li").nth(5).click()
    wait_for_move(host, 5)
    expect(host.get_by_role("note")).to_have_text(WHY)
