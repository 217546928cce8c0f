from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.tournaments.notices.conftest import API
from tournaments.notices.models import Announcement
from tournaments.notices.templatetags.markdown import markdown

pytestmark = pytest.mark.sqlite_only

HOME = "/spaces/course/"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)> <a href=x>y</a>",
        "[x](javascript:alert(1)) [x](JaVaScRiPt:alert(1)) [x](&#106;avascript:alert(1))",
        "<javascript:alert(1)> [x](data:text/html,x) ![x](data:image/png;base64,AAAA)",
        "[x][y]\n\n[y]: vbscript:x",
        "[x](ms-word:ofe) [x](file:///x)",
    ],
)
def test_markdown_gives_no_html_and_no_link_that_runs_anything(text):
    assert "<" not in markdown(text).replace("<p>", "").replace("</p>", "")


def test_markdown_keeps_links_and_tables_and_turns_images_into_links():
    html = markdown(
        "# Top\n![<b>](https://pics.test/a.png) [b](/ladders/?at=1:2)\n\n|a|\n|-:|\n|1|"
    )
    assert '<h3>Top</h3>\n<p><a href="https://pics.test/a.png">&lt;b&gt;</a>' in html
    assert '<a href="/ladders/?at=1:2">b</a>' in html
    assert "<td>1</td>" in html


def test_the_first_space_keeps_its_welcome_until_it_has_something_to_say(client, client_of, staff):
    assert "Be top banana" in client.get("/").text
    client_of(staff).post("/rules/edit/", {"text": "No **cheating**."})
    assert "No <strong>cheating</strong>." in (page := client.get("/").text)
    assert "Be top banana" not in page
    client_of(staff).post("/rules/edit/", {"text": " "})
    assert "Be top banana" in client.get("/").text


def test_an_organiser_previews_announces_changes_and_deletes(teacher, owner, client_of, told):
    member, fields = client_of(owner), {"title": "Room <4>", "text": "Bring *paper*"}
    preview = teacher.post(f"{HOME}announcements/new/", fields | {"preview": "yes"})
    assert ("<em>paper</em>" in preview.text, told(owner)) == (True, [])
    assert teacher.post(f"{HOME}announcements/new/", fields).url == HOME
    assert "Room &lt;4&gt;" in member.get(HOME).text
    assert "Room" not in member.get("/").text
    [one] = member.get(f"{API}announcements").json()["items"]
    teacher.post(f"{HOME}announcements/{one['id']}/edit/", fields | {"title": "Room 5"})
    assert told(owner) == ["Room 5"]
    teacher.post(f"{HOME}announcements/{one['id']}/delete/", {"confirmed": "yes"})
    assert (told(owner), member.get(f"{API}announcements").json()["items"]) == ([], [])


def test_the_api_and_the_page_have_the_same_limits(teacher, announce):
    assert announce(" ")["detail"] == "title: This field is required."
    assert "at most 5000" in announce("Long", "x" * 5001)["detail"]
    assert announce("Two\nlines")["title"] == "Two lines"
    at_the_limit = {"text": "x\r\n" * 9_999 + "xx"}
    assert teacher.post(f"{HOME}rules/edit/", at_the_limit).status_code == 302
    assert len(teacher.get(f"{API}rules").json()["text"]) == 20_000
    assert teacher.put(f"{API}rules", {"text": "x" * 20_001}, "application/json").status_code == 422


def test_an_organiser_cannot_reach_another_spaces_announcement(teacher):
    other = Announcement.objects.create(title="The server's")
    assert teacher.delete(f"{API}announcements/{other.pk}").status_code == 404
    assert teacher.delete(f"/api/v1/announcements/{other.pk}").status_code == 403


def test_a_copy_keeps_the_rules_and_an_export_has_the_announcements_too(teacher, announce):
    announce("Hello")
    teacher.put(f"{API}rules", {"text": "Be kind."}, "application/json")
    teacher.post(f"{API}copy", {"slug": "next", "name": "Next"}, "application/json")
    page = teacher.get("/spaces/next/").text
    assert ("Be kind." in page, "Hello" in page) == (True, False)
    with ZipFile(BytesIO(teacher.get(f"{API}export.zip").getvalue())) as export:
        assert export.read("rules.md") == b"Be kind."
        assert b"Hello" in export.read("announcements.csv")
