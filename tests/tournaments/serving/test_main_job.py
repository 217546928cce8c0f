"""From an upload to a rating or a champion, through real workers, Redis and the sandbox."""

import json
import re
from zipfile import ZipFile

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.cast import STARTER
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def ladders_paused(arena):
    """A ladder that plays on would take half of the machine from the other tests."""
    arena.sql("UPDATE ladders_ladder SET status = 'paused'")


def open_ladder(arena):
    arena.sql("UPDATE ladders_ladder SET status = 'open' WHERE slug = 'cheeky-monkey'")


def test_an_uploaded_bot_is_checked_played_and_rated(arena):
    open_ladder(arena)
    token = arena.create_player("author")
    verdict = arena.submit(STARTER, "first", token)
    assert (verdict["bot"], verdict["version"], verdict["status"]) == ("author/first", 1, "active")

    eventually(lambda: arena.entries().get("author/first", {}).get("matches"))
    eventually(lambda: arena.entries()["author/first"]["elo"] < 1400)
    entries = json.loads(arena.command("leaderboard", "cheeky-monkey", "--json").stdout)["entries"]
    elos = {entry["bot"]: entry["elo"] for entry in entries}
    assert elos["author/first"] < elos["house:greedy"] == 1500
    assert "author/first" in arena.command("leaderboard", "cheeky-monkey").stdout


@pytest.mark.sqlite_only
def test_a_broken_upload_is_rejected_with_its_log_as_plain_text(arena, tmp_path):
    bot = tmp_path / "broken.py"
    bot.write_text(r"raise SystemExit('\x1b[2J no bananas')")
    options = ["--game", "hungry-monkey", "--name", "broken", "--wait"]
    result = arena.command("submit", bot, *options, token=arena.create_player("unlucky"))
    assert result.returncode == 1
    assert "was rejected" in result.stdout
    assert r"\x1b[2J no bananas" in result.stdout


@pytest.mark.sqlite_only
def test_the_commands_pass_on_what_the_arena_refuses(arena):
    options = ["--game", "cheeky-monkey", "--name", "bot"]
    assert "ARENA_TOKEN" in arena.command("submit", STARTER, *options).stderr
    assert "valid API token" in arena.command("submit", STARTER, *options, token="stale").stderr
    assert "Choose from: cheeky-monkey" in arena.command("leaderboard", "chess").stderr


@pytest.mark.sqlite_only
def test_the_doctor_finds_this_host_healthy(arena):
    report = json.loads(arena.command("doctor", "--json").stdout)
    assert [check["name"] for check in report["checks"] if not check["ok"]] == []
    assert "Python 3." in arena.command("doctor").stdout


def test_a_newcomer_signs_up_uploads_and_watches_the_bot_get_rated(arena, page):
    open_ladder(arena)
    page.goto(arena.url)
    page.get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill("newcomer")
    for field in page.get_by_label("Password").all():
        field.fill("ripe bananas only")
    page.get_by_role("button", name="Sign up").click()
    page.get_by_role("link", name="Upload", exact=True).click()
    page.get_by_label("Bot name").fill("hopeful")
    page.get_by_label("File").set_input_files(STARTER)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("link", name="Watch it get rated").click()
    page.get_by_text("newcomer/hopeful").nth(1).wait_for()  # among its recent matches
    page.get_by_role("link", name="Cheeky Monkey, 2 seats").first.click()
    expect(page.get_by_role("row", name="newcomer/hopeful")).to_be_visible()


def test_staff_set_up_a_double_elimination_and_watch_workers_finish_it(arena, page, tmp_path):
    eventually(lambda: {"house:expert", "house:greedy", "house:random"} <= set(arena.entries()))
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
    page.get_by_label("Bots by name").fill("house:expert, house:greedy, house:random")
    page.get_by_text("Matches and results").click()
    page.get_by_label("Deals", exact=True).fill("3")
    page.get_by_role("button", name="Create and preview").click()
    expect(page.get_by_text("4 or 5").first).to_be_visible()
    page.get_by_role("button", name="Start now").click()
    page.get_by_role("button", name="Start the tournament").click()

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


@pytest.mark.sqlite_only
def test_an_arena_that_falls_idle_gives_its_memory_back_and_wakes_for_the_next_job(arena):
    eventually(lambda: arena.names()["arena-matches"] == arena.names()["arena-checks"] == 1)
    megabytes = arena.megabytes()
    megabytes["arena-web"] *= 2 / arena.names()["arena-web"]  # as on two cores
    assert megabytes.total() <= 450

    open_ladder(arena)
    assert arena.submit(STARTER, "late", arena.create_player("latecomer"))["status"] == "active"
    assert httpx.get(f"{arena.url}/healthz", trust_env=False).text == "ok"


@pytest.mark.sqlite_only
def test_a_running_arena_is_restored_and_carries_on(arena, tmp_path):
    def played():
        return arena.sql("SELECT count(*) FROM matches_match WHERE status = 'done'")

    open_ladder(arena)
    rename = "UPDATE brackets_tournament SET name = '{}' WHERE slug = 'house-cup'".format
    arena.sql(rename("Before"))
    arena.command("backup", file := tmp_path / "arena.backup")
    arena.sql(rename("After"))
    processes = [each for each in arena.processes() if each.name() == "arena-scheduler"]

    result = arena.command("restore", file, "--replace", "--json")
    assert result.returncode == 0, result.stderr
    with ZipFile(json.loads(result.stdout)["replaced"]) as replaced:
        assert b'"After"' in replaced.read("tables/brackets_tournament.jsonl")
    restored = played()
    assert arena.api("tournaments/house-cup").json()["name"] == "Before"
    assert [each.is_running() for each in processes] == [False]
    # In case the ladders have come to rest:
    arena.sql("UPDATE ladders_rating SET games_to_confirm = 40")
    arena.sql("UPDATE ladders_ladder SET revision = revision + 1")
    eventually(lambda: played() > restored)
    assert "Traceback" not in arena.output
