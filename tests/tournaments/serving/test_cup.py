"""From an empty form to a champion, through a browser, real workers, Redis and the sandbox."""

import json
import re

from playwright.sync_api import expect

from tests.support.cast import STARTER
from tests.support.waiting import eventually


def test_staff_set_up_a_double_elimination_and_watch_workers_finish_it(arena, page, tmp_path):
    token = arena.create_player("pupil")
    upload = {"data": {"game": "cheeky-monkey", "name": "bot"}}
    arena.api("bots", token, "POST", files={"file": ("main.py", STARTER.read_bytes())}, **upload)
    eventually(lambda: "pupil/bot" in arena.entries())
    zone = {"timezoneId": "America/Chicago"}
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", zone)

    page.goto(f"{arena.url}/tournaments/new/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(re.search(r"with the password (\w+)", arena.output)[1])
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Name", exact=True).fill("Class cup")
    expect(page.get_by_label("Time zone")).to_have_value("America/Chicago")
    page.get_by_label("Seats at a table").select_option("4")
    page.get_by_label("Double elimination").check()
    expect(page.get_by_label("Seats at a table")).to_be_hidden()
    page.get_by_label("Bots by name").fill("house:greedy, house:random")
    page.get_by_label("Every player who has a bot").check()
    page.get_by_text("Matches and results").click()
    page.get_by_label("Deals", exact=True).fill("3")
    page.get_by_role("button", name="Create and preview").click()
    expect(page.get_by_text("4 or 5").first).to_be_visible()
    page.get_by_role("button", name="Start now").click()

    noted_hash = re.search(r"[0-9a-f]{64}", page.get_by_text("SHA-256").inner_text())[0]
    page.get_by_text("Champion", exact=True).wait_for()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the tournament").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    verdict = json.loads(arena.command("verify", file, "--hash", noted_hash, "--json").stdout)
    assert verdict["bad"] == []
    assert verdict["matches"] in (4, 5)


def test_a_new_arena_plays_its_house_cup(arena):
    eventually(lambda: arena.api("tournaments/house-cup").json()["status"] == "finished")
    assert arena.api("tournaments/house-cup").json()["matches"]
