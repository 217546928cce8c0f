import pytest
from playwright.sync_api import expect

from engine.languages import languages
from engine.programs import Program, starter
from tests.support.cast import GAME, active_version
from tournaments.jobs.models import Host
from tournaments.submissions.editing import MOST_CHARACTERS
from tournaments.submissions.models import Submission, Version
from tournaments.submissions.tasks import check_submission
from tournaments.submissions.uploads import submit


@pytest.mark.parametrize("slug", languages())
def test_each_starter_is_submitted_as_it_is(owner, client_of, slug):
    client, address = client_of(owner), f"/editor/?language={slug}"
    code = client.get(address).context["form"]["code"].value()
    fields = {"game": GAME, "name": "bot", "code": code.replace("\n", "\r\n")}
    assert "Checking" in client.post(address, fields, follow=True).text
    assert Version.objects.get().source_id == starter(languages()[slug]).digest


def test_only_the_languages_that_workers_have_are_offered(owner, client_of):
    Host.objects.create(name="worker", languages={"c": {"version": "12", "libraries": {}}})
    client = client_of(owner)
    assert [each.slug for each in client.get("/editor/").context["languages"]] == ["c"]
    assert client.get("/editor/?language=rust").status_code == 404


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "two words"}, "A name starts with"),
        ({"code": " \n"}, "is empty"),
        ({"code": "#" * (MOST_CHARACTERS + 1)}, "Upload this as a file"),
    ],
    ids=["name", "blank", "long"],
)
def test_a_refusal_names_its_cause_and_keeps_the_code(owner, client_of, changes, cause):
    fields = {"game": GAME, "name": "bot", "code": "# kept", **changes}
    page = client_of(owner).post("/editor/", fields).text
    assert cause in page
    assert f"\n{fields['code']}</textarea>" in page


def test_only_its_owner_edits_a_version_and_only_one_of_one_file(owner, rival, client_of):
    one = active_version(owner, code="# </textarea>")
    two = submit(owner, GAME, "bot", Program({"main.py": b"pass", "data": b"1"}, "main.py"))
    assert "# &lt;/textarea&gt;" in client_of(owner).get(f"{one.get_absolute_url()}edit/").text
    assert client_of(owner).get(f"{two.get_absolute_url()}edit/").url == two.get_absolute_url()
    for part in ("edit/", "verdict/"):
        assert client_of(rival).get(f"{one.get_absolute_url()}{part}").status_code == 403


@pytest.fixture
def code(live_server, page, owner, client_of):
    session = client_of(owner).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto(f"{live_server.url}/editor/")
    return page.get_by_label("Code in Python")


@pytest.mark.browser
def test_keys_indent_the_code_and_can_leave_it(page, code):
    code.fill("")
    code.press_sequentially("if a:\nb\nc")
    expect(code).to_have_value("if a:\n    b\n    c")
    code.press("Shift+Tab")
    code.press("Control+a")
    code.press("Tab")
    expect(code).to_have_value("    if a:\n        b\n    c")
    code.press("Control+z")
    expect(code).to_have_value("if a:\n    b\nc")
    code.press("Escape")
    code.press("Tab")
    expect(code).not_to_be_focused()


@pytest.mark.browser
def test_a_draft_survives_a_reload_and_a_rejection_which_comes_beside_it(live_server, page, code):
    starter_code, draft = code.input_value(), "raise SystemExit('no bananas')"
    page.get_by_label("Bot name").fill("mine")
    code.fill(draft)
    page.reload()
    expect(code).to_have_value(draft)
    code.press("Control+Enter")
    page.get_by_text("Checking…").wait_for()
    check_submission(Submission.objects.get().pk)
    page.locator("pre.log", has_text="no bananas").wait_for()
    expect(code).to_have_value(draft)

    code.fill("second thoughts")
    page.get_by_role("button", name="Discard it").click()
    expect(code).to_have_value(draft)
    page.goto(f"{live_server.url}/editor/")
    expect(code).to_have_value(starter_code)
