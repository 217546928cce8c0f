import pytest
from django.test import Client

from tournaments.players.models import Player

PASSWORD = "ripe bananas only"
SCHOOL, HOME = "203.0.113.1", "198.51.100.7"


@pytest.fixture(autouse=True)
def players(db):
    for name in ("admin", "pupil"):
        Player.objects.create_user(name, password=PASSWORD)


def signs_in(name, address, password=PASSWORD, browser=None):
    browser = browser or Client()
    fields = {"login": name, "password": password}
    response = browser.post("/accounts/login/", fields, REMOTE_ADDR=address)
    browser.post("/accounts/logout/")
    return response.status_code == 302


def guess(name, address, times, browser=None):
    for _ in range(times):
        signs_in(name, address, "a guess", browser)


def test_guesses_stop_only_that_name_at_that_address():
    guess("Admin", SCHOOL, 4)
    assert signs_in("admin", SCHOOL)
    guess("admin", SCHOOL, 1)
    assert not signs_in("admin", SCHOOL)
    assert signs_in("admin", HOME)
    assert signs_in("pupil", SCHOOL)


def test_guesses_from_many_addresses_stop_the_name_but_refused_ones_do_not(settings):
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"failed_name": "7/h/key"}
    guess("admin", SCHOOL, 10)
    assert signs_in("admin", HOME)
    guess("admin", "203.0.113.2", 2)
    assert not signs_in("admin", HOME)


def test_a_browser_that_signed_in_before_gets_in_whatever_others_do(settings):
    teachers, pupils = Client(), Client()
    assert signs_in("admin", HOME, browser=teachers)
    assert signs_in("pupil", SCHOOL, browser=teachers)
    assert signs_in("pupil", SCHOOL, browser=pupils)
    tight = {"failed_name": "3/h/key", "sign_in": "3/m/ip"}
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | tight
    guess("admin", SCHOOL, 3, pupils)
    assert not signs_in("admin", SCHOOL, browser=pupils)
    assert signs_in("ADMIN", SCHOOL, browser=teachers)


def test_a_known_browser_has_a_limit_of_its_own():
    browser = Client()
    signs_in("admin", SCHOOL, browser=browser)
    guess("admin", SCHOOL, 10, browser)
    assert not signs_in("admin", SCHOOL, browser=browser)
    assert signs_in("admin", SCHOOL)
