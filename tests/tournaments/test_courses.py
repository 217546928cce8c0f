"""Courses on one real arena, each from its class list to the marks of its teams."""

import csv
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from arena_game import GAMES
from tests.support.cast import GAME, STARTER
from tests.support.waiting import eventually

pytestmark = pytest.mark.sqlite_only

PASSWORD = "ripe-bananas-only"
COURSES = {
    "algebra": {"ada": "red", "abe": "red", "amy": "blue", "art": "blue"},
    "biology": {"bea": "red", "ben": "red", "bix": "green"},
    "chemistry": {"cal": "red", "cat": "red", "cyd": "blue", "cob": "green"},
}
NEVER_STOPS = b"""from arena_kit import run
run(lambda view, legal: "draw" if "draw" in legal else legal[0])
"""
UNCHECKED = "SELECT 1 FROM submissions_version WHERE status = 'checking'"
DEADLINE_PASSES = "UPDATE brackets_tournament SET deadline = '{}' WHERE slug = 'coursework'"


class Course:
    """A space, and one browser at which its people take turns."""

    def __init__(self, slug, arena, staff, page):
        self.slug, self.arena, self.page = slug, arena, page
        self.home = f"{arena.url}/spaces/{slug}/"
        self.teams, self._cookies = COURSES[slug], {}
        self.api = lambda path, method="GET", **body: arena.api(
            f"spaces/{slug}/{path}", staff, method, **body
        )

    def press(self, button):
        self.page.get_by_role("main").get_by_role("button", name=button).first.click()

    def come_in(self, username):
        """Choose a password by the link on their slip."""
        [link] = [one["link"] for one in self.api("members").json() if one["player"] == username]
        self.page.context.clear_cookies()
        self.page.goto(self.arena.url + urlsplit(link).path)
        for field in ("new_password1", "new_password2"):
            self.page.fill(f"[name={field}]", PASSWORD)
        self.press("Set password")
        self.page.wait_for_url(self.home)
        self._cookies[username] = self.page.context.cookies()

    def open(self, username, path):
        self.page.context.clear_cookies()
        self.page.context.add_cookies(self._cookies[username])
        self.page.goto(self.home + path)

    def import_class(self):
        rows = [f"Pupil {name},{name},{team}" for name, team in self.teams.items()]
        text = "\n".join(["Name,Username,Group", *rows])
        self.open(self.organiser, "classes/")
        self.page.fill("[name=name]", "Class")
        file = {"name": "class.csv", "mimeType": "text/csv", "buffer": text.encode()}
        self.page.set_input_files("[name=file]", file)
        self.press("Preview")
        self.press("Import")
        expect(self.page.get_by_text(f"Imported: {len(rows)} new")).to_be_visible()

    def choose_bot(self, username, name, code):
        self.open(username, "upload/")
        self.page.fill("[name=name]", name)
        file = {"name": "main.py", "mimeType": "text/plain", "buffer": code}
        self.page.set_input_files("[name=file]", file)

    def upload_reference(self, name, code):
        self.choose_bot(self.organiser, name, code)
        self.page.check("[name=reference]")
        self.press("Upload")
        expect(self.page.locator("h1")).to_contain_text(name)

    def upload(self, username):
        self.come_in(username)
        self.choose_bot(username, "bot", STARTER.read_bytes() + f"# by {username}\n".encode())
        self.press("Upload")
        expect(self.page.locator("h1")).to_contain_text(f"{self.teams[username]}/bot")
        expect(self.page.get_by_text(f"uploaded by {username}")).to_be_visible()

    def enter_class(self):
        self.page.select_option("[name=enter-class_list]", label="Class")
        self.page.locator("form:has([name=enter-class_list]) button").first.click()
        expect(self.page.get_by_role("cell", name="red/bot").first).to_be_visible()

    def start_tournament(self):
        asked = {"name": "Cup", "game": GAME, "format": "round-robin", "deals": 1}
        made = self.api("tournaments", "POST", json=asked)
        assert made.is_success, made.text
        self.open(self.organiser, "tournaments/cup/manage/")
        self.enter_class()
        assert self.api("tournaments/cup/start", "POST", json={}).is_success

    def marks(self):
        self.open(self.organiser, "tournaments/cup/")
        sheet = self.page.request.get(f"{self.home}tournaments/cup/standings.csv").body()
        return {
            row["player"]: row for row in csv.DictReader(sheet.decode("utf-8-sig").splitlines())
        }

    @property
    def organiser(self):
        return f"{self.slug}-teacher"


def pause_ladders(api):
    for ladder in api("ladders").json():
        assert api(f"ladders/{ladder['slug']}/pause", "POST").is_success


@pytest.fixture(scope="module")
def operator(arena):
    """A token of staff, on an arena whose first space plays nothing."""
    staff = arena.create_player("operator", "--staff")
    pause_ladders(lambda path, method="GET": arena.api(path, staff, method))
    arena.api("tournaments/house-cup/cancel", staff, "POST")
    return staff


@pytest.fixture
def open_course(arena, operator, page):
    """Makes a space, whose organiser then imports its class."""

    def open_course(slug):
        course = Course(slug, arena, operator, page)
        asked = {"slug": slug, "name": slug.title(), "games": [GAME]}
        assert arena.api("spaces", operator, "POST", json=asked).is_success
        pause_ladders(course.api)
        teacher = ("staff.csv", f"Username\n{course.organiser}")
        assert course.api("roster", "POST", files={"file": teacher}).is_success
        course.api("members", "POST", json={"player": course.organiser, "role": "organiser"})
        course.come_in(course.organiser)
        course.import_class()
        return course

    return open_course


def test_two_courses_go_from_class_list_to_marks_side_by_side(arena, page, open_course):
    algebra, biology = courses = [open_course("algebra"), open_course("biology")]
    for username in ("ada", "bea", "abe", "bix", "amy"):
        (algebra if username in algebra.teams else biology).upload(username)

    algebra.open("abe", f"bots/{GAME}/red/bot/v1/")
    expect(page.locator(".source")).to_contain_text("# by ada")
    for address in (f"{biology.home}bots/{GAME}/red/bot/", biology.home):
        assert page.request.get(address).status == 404
    assert page.request.get(f"{algebra.home}bots/{GAME}/blue/bot/v1/").status == 403

    for course in courses:
        course.start_tournament()
    finished = "SELECT 1 FROM brackets_tournament WHERE slug = 'cup' AND status = 'finished'"
    eventually(lambda: len(arena.sql(finished)) == 2, 600)

    for course in courses:
        marks = course.marks()
        assert {name: row["bot"] for name, row in marks.items()} == {
            name: f"{team}/bot" for name, team in course.teams.items()
        }
        assert {row["played"] for row in marks.values()} == {"1"}
        versions = {row["version"] for row in marks.values() if row["team"] == "red"}
        assert versions == {"2" if course is algebra else "1"}
    algebra.open("abe", "tournaments/cup/")
    expect(page.locator("tr.mine").first).to_contain_text("red/")


def test_a_course_goes_from_class_list_to_a_filled_in_gradebook(arena, page, open_course):
    course = open_course("chemistry")
    course.upload_reference("easy", NEVER_STOPS)
    course.upload_reference("hard", (GAMES[GAME].folder / "house/greedy.py").read_bytes())
    course.upload("cal")
    eventually(lambda: not arena.sql(UNCHECKED), 600)

    course.open(course.organiser, "tournaments/new/")
    page.fill("[name=name]", "Coursework")
    page.check("[name=format][value=gauntlet]")
    for at, band in enumerate([("Pass", "50", "easy", "50"), ("Merit", "80", "hard", "90")]):
        for field, value in zip(["name", "mark", "rival", "percent"], band, strict=True):
            cell = page.locator(f"[name=band_{field}]").nth(at)
            if field == "rival":
                cell.select_option(cell.locator("option", has_text=value).inner_text())
            else:
                cell.fill(value)
    page.fill("[name=late_days]", "2")
    page.fill("[name=late_penalty]", "10")
    page.get_by_text("Deadline and entry").click()
    page.fill("[name=deadline]", "2999-01-01T00:00")
    course.press("Create and preview")
    course.enter_class()
    arena.sql(DEADLINE_PASSES.format(datetime.now(UTC).replace(tzinfo=None)))
    course.press("Start now")
    course.press("Start the tournament")
    expect(page.locator("#release")).to_be_visible()

    course.upload("cyd")

    def final_marks():
        rows = course.api("tournaments/coursework/marks.json").json()["marks"]
        return [row["player"] for row in rows if row["band"] and row["final"]]

    eventually(lambda: len(final_marks()) == 3, 600)
    course.open(course.organiser, "tournaments/coursework/manage/")
    page.click("#all-marks")
    expect(page.locator("#attention")).to_contain_text("Pupil cob")
    page.get_by_role("link", name="Pupil cat").click()
    page.fill("[name=mark]", "62.5")
    page.fill("[name=reason]", "Explained it well")
    course.press("Set the mark")
    course.open(course.organiser, "tournaments/coursework/manage/")
    course.press("Release the marks")
    course.press("Release")

    page.click("#all-marks")
    on_the_page = page.locator("#marks .mark").all_inner_texts()
    assert on_the_page == ["50", "62.5", "0", "45"]
    page.click("#gradebook")
    exported = "Username,ID number,Essay,Bot\ncal,01,7,{}\ncat,02,8,{}\ncob,03,,{}\ncyd,04,9,{}\n"
    file = {"name": "g.csv", "mimeType": "text/csv", "buffer": exported.format(*"----").encode()}
    page.set_input_files("[name=file]", file)
    course.press("Read the file")
    page.select_option("select[name=column]", label="Bot")
    course.press("Show what goes in")
    with page.expect_download() as download:
        course.press("Download")
    assert download.value.path().read_text() == exported.format(*on_the_page)

    course.open("cyd", "tournaments/coursework/mark/")
    expect(page.locator("#mark")).to_have_text("45")
