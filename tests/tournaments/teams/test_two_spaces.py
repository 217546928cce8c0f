"""Two courses on one real arena, each from its class list to a finished tournament of teams."""

import csv
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.cast import GAME, STARTER
from tests.support.waiting import eventually

pytestmark = pytest.mark.sqlite_only

PASSWORD = "ripe-bananas-only"
COURSES = {
    "algebra": {"ada": "red", "abe": "red", "amy": "blue", "art": "blue"},
    "biology": {"bea": "red", "ben": "red", "bix": "green"},
}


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

    def upload(self, username):
        self.come_in(username)
        self.page.goto(f"{self.home}upload/")
        self.page.fill("[name=name]", "bot")
        code = STARTER.read_bytes() + f"# by {username}\n".encode()
        file = {"name": "main.py", "mimeType": "text/plain", "buffer": code}
        self.page.set_input_files("[name=file]", file)
        self.press("Upload")
        expect(self.page.locator("h1")).to_contain_text(f"{self.teams[username]}/bot")
        expect(self.page.get_by_text(f"uploaded by {username}")).to_be_visible()

    def start_tournament(self):
        asked = {"name": "Cup", "game": GAME, "format": "round-robin", "deals": 1}
        made = self.api("tournaments", "POST", json=asked)
        assert made.is_success, made.text
        self.open(self.organiser, "tournaments/cup/manage/")
        self.page.select_option("[name=enter-class_list]", label="Class")
        self.page.locator("form:has([name=enter-class_list]) button").first.click()
        expect(self.page.get_by_role("cell", name="red/bot").first).to_be_visible()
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


def test_two_courses_go_from_class_list_to_marks_side_by_side(arena, page):
    staff = arena.create_player("operator", "--staff")
    pause_ladders(lambda path, method="GET": arena.api(path, staff, method))
    arena.api("tournaments/house-cup/cancel", staff, "POST")
    algebra, biology = courses = [Course(slug, arena, staff, page) for slug in COURSES]
    for course in courses:
        asked = {"slug": course.slug, "name": course.slug.title(), "games": [GAME]}
        assert arena.api("spaces", staff, "POST", json=asked).is_success
        pause_ladders(course.api)
        teacher = ("staff.csv", f"Username\n{course.organiser}")
        assert course.api("roster", "POST", files={"file": teacher}).is_success
        course.api("members", "POST", json={"player": course.organiser, "role": "organiser"})
        course.come_in(course.organiser)
        course.import_class()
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
