import socket

import pytest

from tournaments.api import limits

GAMES = "/api/v1/games"


@pytest.fixture(autouse=True)
def clock(settings, monkeypatch):
    settings.API_REQUESTS_PER_MINUTE = 2
    seconds = [6015.5]
    monkeypatch.setattr(limits, "time", lambda: seconds[0])
    return seconds


def statuses(client, count, **options):
    return [client.get(GAMES, **options).status_code for _ in range(count)]


def test_a_player_past_the_limit_waits_for_the_next_minute_whatever_the_token(
    owner, client_of, clock
):
    assert statuses(client_of(owner), 3) == [200, 200, 429]
    response = client_of(owner).get("/api/v1/ladders")
    assert (response.status_code, response["Retry-After"]) == (429, "45")
    assert "Try again in 45 s" in response.json()["detail"]
    clock[0] += 45
    assert statuses(client_of(owner), 1) == [200]


def test_classmates_at_one_address_do_not_use_up_each_others_requests(
    owner, rival, client, client_of
):
    assert statuses(client, 11) == [200] * 10 + [429]
    assert statuses(client_of(owner), 3) == statuses(client_of(rival), 3) == [200, 200, 429]


def test_each_address_has_its_own_count_which_no_header_changes(db, client):
    statuses(client, 10)
    assert statuses(client, 1, headers={"X-Forwarded-For": "192.0.2.1"}) == [429]
    assert statuses(client, 1, REMOTE_ADDR="192.0.2.1") == [200]


def test_the_api_answers_while_redis_is_gone_or_silent(owner, client_of, settings, tmp_path):
    settings.REDIS_URL = f"unix://{tmp_path}/gone"
    assert statuses(client_of(owner), 3) == [200] * 3
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.REDIS_URL = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        assert statuses(client_of(owner), 1) == [200]
