"""Watching and playing in Chromium, on a real arena with its workers."""

import json
from contextlib import suppress
from itertools import islice

import psutil
import pytest
from playwright.sync_api import expect

from engine.records import decode_record, verify_lines
from engine.replay import replay_of
from tests.engine.replay.games import played_frames, positions
from tests.support.waiting import eventually
from tests.tournaments.matches.talker import MARKUP, TALKER
from tests.tournaments.viewer.boards import as_json, assert_steps_through

pytestmark = pytest.mark.sqlite_only

QUIET = """
from tournaments.ladders.models import Ladder
from tournaments.brackets.models import Tournament
from tournaments.matches.models import Match
from tournaments.players.models import Player, Token
Ladder.objects.update(status="paused")
Tournament.objects.update(status="cancelled")
Match.objects.cancel()
print(Token.objects.issue(Player.objects.create_user("ada", password="banana-split"), "test"))
"""
MATCH = """
from tournaments.ladders.models import Ladder
from tournaments.ladders.roster import enter_new_versions
from tournaments.matches.models import Match
from tournaments.spaces.current import within
from tournaments.submissions.models import Version
ladder = Ladder.objects.get(slug="hungry-monkey")
enter_new_versions(ladder)
ladder.deals = 3
versions = Version.objects.filter(bot__game=ladder.game, bot__name__in=["talker", "greedy"])
ids = versions.order_by("-pk").values_list("pk", flat=True)
with within(ladder.space_id):
    print(Match.objects.schedule(ladder, ids, queue="ladders", ladder=ladder).pk)
"""
# Plays as a hasty person does, by whatever the page offers, and checks the width as it goes.
CLICK = """async (most) => {
  const find = (...all) => all.map((each) => document.querySelector(each)).find(Boolean);
  let fits = true;
  while (most > 0 && document.getElementById("ending").hidden) {
    const offer = find(
      "[data-action=stop]", ".picked ~ [data-action]", ".seat-panel [data-offered]",
      "[data-offered]", "[data-action]",
    );
    offer?.click();
    most -= Boolean(offer);
    fits &&= document.documentElement.scrollWidth <= innerWidth;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return fits;
}"""
RECORD_ANSWERS = """{
  const plain = fetch;
  window.fetch = async (...request) => {
    const response = await plain(...request);
    await received(await response.clone().text());
    return response;
  };
}"""
STEPS = 15
FITS = "document.documentElement.scrollWidth <= innerWidth"


def shell(arena, code):
    result = arena.command("manage", "shell", "-c", code)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()[-1]


def reload_and_click(page, clicks):
    page.wait_for_selector("[data-offered], [data-action]")
    page.reload()
    page.check("#quick")
    assert page.evaluate(CLICK, clicks)


def kill_the_worker_that_holds_a_bot(arena):
    def workers():
        with suppress(psutil.NoSuchProcess):
            parents = {each.parent() for each in arena.processes() if each.name() == "bwrap"}
            return [each for each in parents if each.name().startswith("arena-tables")]

    (worker,) = eventually(workers)
    worker.kill()


@pytest.fixture(scope="module")
def site(arena):
    """Ada has a bot that talks. Nothing is played unless a test asks for it."""
    token = shell(arena, QUIET)
    upload = {"files": {"file": ("main.py", TALKER)}}
    fields = {"game": "hungry-monkey", "name": "talker"}
    arena.api("bots", token, "POST", data=fields, **upload).raise_for_status()
    eventually(lambda: not arena.sql("SELECT 1 FROM submissions_version WHERE status = 'checking'"))
    return arena


@pytest.fixture
def phone(site, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{site.url}/play/")
    page.fill("[name=login]", "ada")
    page.fill("[name=password]", "banana-split")
    page.press("[name=password]", "Enter")
    page.wait_for_url(f"{site.url}/play/")
    return page


def test_an_owner_goes_from_the_grid_through_a_replay_with_their_bots_notes(site, phone):
    match = shell(site, MATCH)
    eventually(lambda: site.api(f"matches/{match}").json()["status"] == "done")
    phone.goto(f"{site.url}/matches/{match}/")
    assert phone.evaluate(FITS)
    phone.get_by_title("Deal 2, leg 1").click()
    phone.get_by_role("link", name="Leg 2").click()
    phone.wait_for_url("**/games/1/1/")
    phone.wait_for_selector(".felt")

    games = [json.loads(line) for line in site.api(f"matches/{match}/records").text.splitlines()]
    (game,) = (game for game in games if (game["deal"], game["leg"]) == (1, 1))
    record = decode_record(json.dumps(game))
    assert_steps_through(phone, islice(positions(record), STEPS), STEPS)

    frames = replay_of(record).frames
    at = next(frame.index for frame in frames if frame.to_move == 1 and len(frame.legal) > 1)
    phone.goto(f"{site.url}/matches/{match}/games/1/1/#move={at + 1}&seat=1")
    expect(phone.locator(".bot-note")).to_have_text(f"noted {MARKUP}{record.actions[at]}")
    expect(phone.locator(".bot-log")).to_contain_text(f"logged {MARKUP}")
    expect(phone.locator(".legal-actions li")).to_have_count(len(frames[at].legal))
    assert phone.locator("main img[src=x]").count() == 0
    assert phone.evaluate(FITS)


@pytest.mark.parametrize("game", ["Cheeky Monkey", "Hungry Monkey"])
def test_a_person_plays_a_whole_game_and_is_sent_only_what_their_seat_knows(site, phone, game):
    phone.get_by_role("link", name=game, exact=True).click()
    phone.get_by_role("searchbox").fill("greedy")
    expect(phone.get_by_role("link", name="Add house:random")).to_have_count(0)
    phone.get_by_role("link", name="Add house:greedy").click()
    assert phone.evaluate(FITS)
    phone.get_by_role("button", name="Start the game").click()
    phone.wait_for_selector("[data-offered]")

    sent = []
    phone.expose_function("received", sent.append)
    phone.add_init_script(RECORD_ANSWERS)
    reload_and_click(phone, 6)
    if game == "Cheeky Monkey":  # where six clicks are sure to have started the bot
        phone.wait_for_selector("[data-offered], [data-action]")
        kill_the_worker_that_holds_a_bot(site)
    reload_and_click(phone, 5000)
    expect(phone.locator(".outcome")).to_be_visible()
    expect(phone.locator("#problem")).to_be_hidden()
    answers = [json.loads(text) for text in sent]

    line = phone.request.get(f"{phone.url}record.jsonl").text()
    assert verify_lines([line]).ok == 1
    known = json.loads(as_json(played_frames(decode_record(line), 0)))
    assert {tuple(answer) for answer in answers} == {("frames", "problem")}
    received = {}
    for frame in (frame for answer in answers for frame in answer["frames"]):
        assert received.setdefault(frame["index"], frame) == frame
    assert [received[index] for index in sorted(received)] == known

    phone.get_by_role("link", name="Watch the replay").click()
    expect(phone.locator(".move-list li")).to_have_count(len(known))
    assert phone.evaluate(FITS)
