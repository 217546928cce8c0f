from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse

from tests.support.cast import GAME, active_version
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.spaces import polling

POLL = {"HX-Request": "true"}
BOT = f"/bots/{GAME}/OWNER/bot/"
SHARED = ["/", f"/ladders/{GAME}/", "/ladders/", BOT, "/tournaments/", "/tournaments/cup/"]


@pytest.fixture(autouse=True)
def a_long_moment(monkeypatch):
    monkeypatch.setattr(polling, "SHARED_SECONDS", 600)


@pytest.fixture
def cup(ladder, owner, staff):
    entrants = [str(active_version(player).bot) for player in (owner, staff)]
    return create_from_values({"name": "Cup", "game": GAME, "deals": 1}, entrants, staff)


def test_polls_share_a_page_with_nothing_of_its_first_asker(cup, staff, rival, client, client_of):
    start(cup, staff)
    for address in SHARED:
        first = client_of(rival).get(address, headers=POLL)
        second = client.get(address, headers=POLL)
        assert not second.templates
        assert second.text == first.text
        assert "Sign in" in second.text
        assert ">rival<" not in second.text
        assert "csrf" not in second.text
        assert "no-store" in second["Cache-Control"]


def test_a_shared_page_keeps_its_search_and_lasts_only_a_moment(cup, client, redis):
    address = f"/ladders/{GAME}/"
    assert "“nobody”" in client.get(f"{address}?q=nobody", headers=POLL).text
    assert "nobody" not in client.get(address, headers=POLL).text
    assert 0 < redis.ttl(f"polled:{address}") <= polling.SHARED_SECONDS


def test_polls_are_answered_while_redis_is_gone(cup, client, settings, tmp_path):
    settings.REDIS_URL = f"unix://{tmp_path}/gone.sock"
    assert "owner/bot" in client.get(BOT, headers=POLL).text


def test_those_with_more_to_see_get_their_own_page(cup, owner, rival, staff, client, client_of):
    def polled_by(player, address):
        client.get(address, headers=POLL)
        return client_of(player).get(address, headers=POLL).text

    assert "Upload a new version" in polled_by(owner, BOT)
    assert "Disqualify" in polled_by(staff, BOT)
    assert ">rival<" in polled_by(rival, "/tournaments/cup/")  # who may yet enter
    start(cup, staff)
    assert "Withdraw owner/bot" in polled_by(owner, "/tournaments/cup/")
    assert ">rival<" in client_of(rival).get(BOT).text  # which is no poll


def test_a_poll_leaves_a_message_for_the_next_page(cup, owner, client_of):
    browser = client_of(owner)
    browser.post("/tournaments/cup/withdraw/", {"bot": "owner/bot", "confirmed": "yes"})
    browser.get(BOT, headers=POLL)
    assert "is withdrawn" in browser.get("/tournaments/cup/").text


def test_a_busy_process_passes_over_a_poll_but_never_a_page(rf):
    meeting = Barrier(polling.DRAWN_AT_ONCE + 1, timeout=60)

    @polling.polled(shared=False)
    def view(request, slow):
        if slow:
            meeting.wait()
            meeting.wait()
        return HttpResponse("drawn")

    def status(headers, slow=False):
        request = rf.get("/", headers=headers)
        request.user = AnonymousUser()
        return view(request, slow=slow).status_code

    with ThreadPoolExecutor(polling.DRAWN_AT_ONCE) as pool:
        slow = [pool.submit(status, POLL, slow=True) for _ in range(polling.DRAWN_AT_ONCE)]
        meeting.wait()
        while_busy = status(POLL), status({})
        meeting.wait()
    assert while_busy == (204, 200)
    assert {each.result() for each in slow} == {status(POLL)} == {200}
