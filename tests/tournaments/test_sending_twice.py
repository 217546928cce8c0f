"""Every kind of form, in a browser, sent a second time while the first is still on its way."""

import re
import threading
from pathlib import Path

import pytest
from django.core.handlers.base import BaseHandler
from django.core.signals import request_started
from django.urls import resolve
from django.utils import timezone

from tests.support.cast import STARTER, active_version
from tests.tournaments.access_world import PASSWORD, build
from tournaments.players.mail import _reset_path
from tournaments.players.models import Player, Token
from tournaments.spaces.addresses import without_space

pytestmark = pytest.mark.sqlite_only

PATIENCE_SECONDS = 60
# All in the page, since a browser takes no commands while it waits for the next one.
CLICK_TWICE = """(button) => {
  button.click();
  fetch("/static/monkey.svg?once-the-form-has-arrived", { cache: "no-store" })
    .then(() => button.click());
}"""
STATUS = "performance.getEntriesByType('navigation')[0].responseStatus"
NOT_A_FORM = "play/<int:table_id>/moves"
NEW = "quite-another-password"
TWICE = {"password1": NEW, "password2": NEW}
REASON = {"reason": "A test"}
EXTENSION = {"player": "owner", "until": "2999-01-01T00:00"}
ROSTER = {"name": "class.csv", "mimeType": "text/csv", "buffer": b"Name\nEmmy Noether\n"}
GRADEBOOK = ROSTER | {"buffer": b"Name,Grade\nEmmy Noether,\n"}

# Who, on which page, fills in what, and presses which buttons in turn.
FORMS = [
    (None, "/accounts/signup/", {"username": "ada", **TWICE}, "Sign up"),
    (None, "/accounts/login/", {"login": "rival", "password": PASSWORD}, "Sign in"),
    (None, "/accounts/forgotten/", {"who": "owner"}, "Mail me a link"),
    (None, "/join/{link}/", {"new_password1": NEW, "new_password2": NEW}, "Set password"),
    (None, "{reset}", {"new_password1": NEW, "new_password2": NEW}, "Set password"),
    ("rival", "/accounts/logout/", {}, "Sign out"),
    ("rival", "/accounts/mail/", {"password": PASSWORD}, "Save"),
    ("rival", "/accounts/password/", {"oldpassword": PASSWORD, **TWICE}, "Change password"),
    ("rival", "/tournaments/open/invitation/{code}/", {}, "Accept the invitation"),
    ("staff", "/announcements/new/", {"title": "News"}, "Announce"),
    ("staff", "/announcements/{announcement}/edit/", {"title": "Hello"}, "Save"),
    ("staff", "/announcements/{announcement}/edit/", {}, "Delete the announcement", "Delete"),
    ("staff", "/rules/edit/", {"text": "Be kind."}, "Save"),
    ("owner", "/notices/", {}, "News"),
    ("owner", "/notices/", {}, "Mark all as read"),
    ("owner", "/notices/mail/confirm/{confirm_mail}/", {}, "Confirm"),
    ("owner", "/notices/mail/", {}, "Save"),
    (None, "/notices/mail/stop/{stop_mail}/", {}, "Stop the mail"),
    ("owner", "/accounts/tokens/", {"label": "laptop"}, "Make a token"),
    ("owner", "/accounts/tokens/", {}, "Revoke laptop", "Revoke"),
    ("owner", "/upload/", {"name": "new", "file": STARTER}, "Upload"),
    ("owner", "/editor/", {"name": "typed"}, "Submit"),
    ("owner", "/{bot}/v2/edit/", {"name": "edited"}, "Submit"),
    ("owner", "/bots/{game}/rival/bot/challenge/", {}, "Play the match"),
    ("owner", "/tournaments/coming/check/", {}, "Check"),
    ("owner", "/{bot}/", {}, "Resume this version"),
    ("owner", "/{bot}/", {}, "Go back to version 1"),
    ("owner", "/play/?bot=rival/bot", {}, "Start the game"),
    ("owner", "/play/{table}/abandon/", {}, "Abandon the game"),
    ("owner", "/play/{ended}/", {}, "Review this game"),
    ("owner", "/matches/{match}/games/0/0/", {}, "Review this game"),
    ("owner", "/bots/{game}/owner/bot/v2/review/", {}, "Review", "Stop"),
    ("owner", "/tournaments/open/withdraw/?bot=owner/bot", {}, "Withdraw"),
    ("owner", "/tournaments/open/", {}, "Enter bot"),
    ("staff", "/operations/", {}, "Retry"),
    ("staff", "/reference-bots/", {"watchable": True}, "Save the choices for house:secret"),
    ("staff", "/accounts/invitations/", {"label": "club"}, "Make a link"),
    ("staff", "/accounts/invitations/", {}, "Revoke club", "Revoke"),
    ("staff", "/classes/{class}/", {}, "Make new links"),
    ("staff", "/classes/", {"name": "7B", "file": ROSTER}, "Preview", "Import"),
    ("staff", "/classes/{spare_class}/edit/", {"name": "Other"}, "Save"),
    ("staff", "/classes/{spare_class}/edit/", {}, "Delete the class", "Delete the class"),
    ("staff", "/members/", {"player": "rival"}, "Add"),
    ("staff", "/members/rival/", {"real_name": "Emmy Noether"}, "Save"),
    ("staff", "/members/rival/", {}, "Remove", "Remove"),
    ("assistant", "/spaces/quiet/leave/", {}, "Leave"),
    ("main-guest", "/invitation/{personal_code}/", {}, "Join"),
    ("assistant", "/join/{spare_link}/own-account/", {}, "Join"),
    ("staff", "/accounts/{owner}/link/", {}, "Make a link"),
    (
        "staff",
        "/accounts/restored/",
        {"players": True, "decision": True, "password": PASSWORD},
        "Apply",
    ),
    ("staff", "/admin/players/player/{owner}/change/", {}, "Save"),
    ("staff", "/matches/{rated}/void/", REASON, "Void the match"),
    ("staff", "/corrections/", {}, "Undo for Match {void}"),
    ("staff", "/corrections/", {}, "Undo for spare/banned"),
    ("staff", "/bots/{game}/spare/banned/disqualify/", REASON, "Disqualify"),
    ("staff", "/new-ladder/", {"slug": "new", "game": 1}, "Open the ladder"),
    ("staff", "/ladders/new/", {}, "Pause", "Resume"),
    ("staff", "/ladders/new/close/", {}, "Play the final and close"),
    ("staff", "/ladders/final/", {}, "End the final now", "End the final"),
    ("staff", "/tournaments/new/", {"name": "Cup"}, "Create and preview"),
    ("staff", "/tournaments/cup/manage/set-up/", {"name": "Spring Cup"}, "Save"),
    ("staff", "/tournaments/cup/manage/", {"enter-bots": "rival/bot"}, "Add"),
    ("staff", "/tournaments/cup/manage/", {}, "Remove rival/bot", "Remove"),
    ("staff", "/tournaments/cup/manage/delete/", {}, "Delete the tournament"),
    ("staff", "/tournaments/open/similarity/", {}, "Bring it up to date"),
    ("staff", "/tournaments/open/manage/", EXTENSION, "Give more time"),
    ("staff", "/tournaments/open/manage/", {}, "Start", "Start the tournament"),
    ("staff", "/tournaments/starting/manage/", {}, "Remove the class", "Remove"),
    ("staff", "/tournaments/held/manage/", {}, "Reveal round 1"),
    ("staff", "/tournaments/done/manage/matches/{match}/replay/", REASON, "Replay"),
    ("staff", "/tournaments/live/manage/entrants/{bot_id}/withdraw/", REASON, "Withdraw"),
    ("staff", "/tournaments/paused/manage/entrants/{bot_id}/disqualify/", REASON, "Disqualify"),
    (
        "staff",
        "/tournaments/marked/marks/{marked}/",
        {"until": "2999-01-01T00:00"},
        "Give more time",
    ),
    ("staff", "/tournaments/marked/marks/{marked}/", {}, "Set the mark", "Undo", "Mark again"),
    ("staff", "/tournaments/marked/gradebook/", {"file": GRADEBOOK}, "Read the file", "Show what"),
    ("staff", "/tournaments/marked/manage/", {}, "Release the marks", "Release"),
    ("owner", "/bots/{game}/owner/spare/", {}, "Retire", "Retire"),
    ("owner", "/limits/", {"versions": True}, "Delete the chosen source", "Delete"),
    ("staff", "/accounts/{owner}/delete/", {"password": PASSWORD}, "Delete the account"),
    ("staff", "/tournaments/done/manage/", {}, "Erase the names", "Erase"),
    ("staff", "/tournaments/done/similarity/", {"file": STARTER}, "Leave it out", "Remove main.py"),
    ("staff", "/team-rules/", {"size": "4"}, "Save"),
    ("staff", "/teams/", {"name": "green", "players": "forgetful"}, "Make the team"),
    ("staff", "/teams/green/", {"name": "blue"}, "Save"),
    ("staff", "/teams/blue/", {}, "Remove", "Remove the team"),
    ("forgetful", "/team/", {"name": "solo"}, "Form the team", "Leave", "Leave the team"),
    ("staff", "/new-space/", {"name": "Club", "organiser": "rival"}, "Make the space"),
    ("staff", "/spaces/club/settings/", {"name": "Chess club"}, "Save"),
    ("staff", "/spaces/club/settings/", {}, "Make a watch link", "Revoke", "Revoke"),
    ("staff", "/spaces/club/settings/copy/", {"name": "Next"}, "Make the copy"),
    ("staff", "/spaces/club/settings/", {}, "Archive", "Archive it", "Open it again"),
    ("staff", "/spaces/old/settings/erase/", {"slug": "old"}, "Erase it for good"),
    ("staff", "/games/", {}, "Retire", "Retire the game", "Bring back"),
]


class SlowServer:
    """Holds a form back from its view until the browser has sent it again."""

    def __init__(self):
        self.arrivals = 0
        self.handled = []  # the route of each form that reached its view
        self._changed = threading.Condition()

    def note_arrival(self, environ, **_):
        if environ["REQUEST_METHOD"] == "POST":
            with self._changed:
                self.arrivals += 1
                self._changed.notify_all()
        elif environ["QUERY_STRING"] == "once-the-form-has-arrived":
            self._await_arrivals(1)

    def hold(self, request, route):
        if request.method == "POST":
            self.handled.append(route)
            self._await_arrivals(2)

    def _await_arrivals(self, count):
        with self._changed:
            self._changed.wait_for(lambda: self.arrivals >= count, PATIENCE_SECONDS)


@pytest.fixture
def slow_server(monkeypatch):
    server, resolve_request = SlowServer(), BaseHandler.resolve_request

    def resolve_slowly(handler, request):
        found = resolve_request(handler, request)
        server.hold(request, re.sub("^spaces/[^/]+/", "", found.route))
        return found

    monkeypatch.setattr(BaseHandler, "resolve_request", resolve_slowly)
    request_started.connect(server.note_arrival)
    yield server
    request_started.disconnect(server.note_arrival)


def routes_of_forms(names):
    table = Path(__file__).with_name("access.txt").read_text()
    addresses = re.findall(r"^(?!nobody)\S+ +\S*POST +(?!/api/)([^\s?]+)", table, re.MULTILINE)
    return {resolve(without_space(address.format(**names))).route for address in addresses} - {
        NOT_A_FORM
    }


def fill_in(field, value):
    if isinstance(value, int) and value is not True:
        field.select_option(index=value)
    elif isinstance(value, str):
        field.fill(value)
    elif value is True:
        field.check()
    else:
        field.set_input_files(value)


def test_every_kind_of_form_is_handled_once_and_ends_on_a_good_page(
    live_server, page, sign_in, slow_server, settings
):
    settings.SENDS_MAIL = True
    names = build().names
    for _ in range(2):
        active_version(Player.objects.get(username="owner"), "spare")
    Player.objects.create_user("back", is_active=False, restored_at=timezone.now())
    names["reset"] = _reset_path(Player.objects.create_user("forgetful", password=PASSWORD))
    for who, address, fields, *buttons in FORMS:
        page.context.clear_cookies()
        if who:
            sign_in(Player.objects.get(username=who))
        assert page.goto(live_server.url + address.format(**names)).ok, address
        for name, value in fields.items():
            fill_in(page.locator(f"form [name={name}]").first, value)
        for label in buttons:
            slow_server.arrivals, before = 0, len(slow_server.handled)
            button = page.locator("form").get_by_role("button", name=label.format(**names)).first
            with page.expect_event("load"):
                button.evaluate(CLICK_TWICE)
            step = (address, label)
            assert (slow_server.arrivals, len(slow_server.handled) - before) == (2, 1), step
            assert page.evaluate(STATUS) == 200, step
            assert page.locator("main :is(.errorlist, .error[role=status])").all_inner_texts() == []
    assert routes_of_forms(names) - set(slow_server.handled) == set()


def test_reloading_repeats_nothing_but_going_back_and_pressing_again_does(
    live_server, page, sign_in, owner
):
    sign_in(owner)
    page.goto(f"{live_server.url}/accounts/tokens/")
    for count in 1, 2:
        page.fill("[name=label]", "laptop")
        with page.expect_navigation():
            page.get_by_role("button", name="Make a token").click()
        shown = page.inner_text("main")
        page.reload()
        assert page.inner_text("main") == shown
        assert Token.objects.filter(label="laptop").count() == count
        page.go_back()


def test_the_second_click_of_a_double_click_does_not_press_a_new_button(
    live_server, page, sign_in, owner
):
    sign_in(owner)
    page.goto(f"{live_server.url}/accounts/logout/")
    button = page.get_by_role("button", name="Sign out")
    page.evaluate("() => { document.onsubmit = () => { window.sent = true; return false } }")
    button.dispatch_event("click", {"detail": 2})
    assert page.evaluate("window.sent") is None
    button.dispatch_event("click", {"detail": 1})
    assert page.evaluate("window.sent") is True
