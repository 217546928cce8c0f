"""A provider that refuses, hangs or is set up wrongly, and an arena that has none."""

import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.core.cache import cache
from django.test import Client

from tests.tournaments.sign_on.provider import PUBLIC_URL, START, signed_in
from tournaments.configuration import Configuration, SettingError
from tournaments.players.identities import Identity
from tournaments.serving.diagnosis import check_sign_on
from tournaments.serving.web.limits import WebLimits
from tournaments.sign_on import protocol

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def silent():
    """A port that takes connections, and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        yield listener


def address_of(listener):
    return f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_a_person_whom_the_provider_refuses_can_try_again(provider, client):
    leaving = client.post(f"{START}?next=/upload/")
    back = provider.way_back(leaving, None)
    assert "You were not signed in with School." in client.get(back, follow=True).text
    state = re.search(r"&state=\w+", leaving["Refresh"])[0]  # which this provider leaves out
    assert client.get(back + state).url == "/accounts/login/?next=%2Fupload%2F"


def test_the_way_back_works_once_and_only_in_the_browser_that_set_out(provider, client):
    back = provider.way_back(client.post(START), "ada")
    assert Client().get(back).status_code == 400
    assert [client.get(back).status_code for _ in range(2)] == [302, 400]


def test_a_code_from_another_sign_in_is_refused(provider, client, caplog):
    own = provider.way_back(client.post(START), "ada")
    stolen = provider.way_back(Client().post(START), "bob")
    page = client.get(stolen.partition("&state=")[0] + "&state=" + own.partition("&state=")[2])
    assert (page.status_code, signed_in(page)) == (502, None)
    assert "for another sign-in" in caplog.text


def test_a_wrong_secret_is_explained_in_the_log(provider, settings, caplog):
    registration = {
        "redirect_uris": [protocol.redirect_address()],
        "token_endpoint_auth_method": "client_secret_post",
    }
    client_id = provider.http.post(f"{provider.url}/oauth2/clients", json=registration).json()
    settings.SIGN_ON = provider.configuration(CLIENT_ID=client_id["client_id"], CLIENT_SECRET="s3")
    assert provider.sign_on("ada").status_code == 502
    assert "invalid_client" in caplog.text


def test_a_provider_that_says_nothing_is_given_up_on(provider, settings, silent, client):
    settings.SIGN_ON = provider.configuration(ISSUER=address_of(silent))
    settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 0.05
    assert client.post(START).status_code == 502
    assert "timed out" in check_sign_on().detail


def test_a_hanging_provider_holds_few_threads_and_the_others_wait_in_their_browsers(
    transactional_db, provider, silent, client
):
    back = provider.way_back(client.post(START), "ada")
    crowd = [Client() for _ in range(protocol.CALLS_AT_ONCE)]
    ways = [provider.way_back(each.post(START), "bob") for each in crowd]
    key = f"sign-on:{provider.url}"
    cache.set(key, cache.get(key) | {"token_endpoint": address_of(silent)})
    with ThreadPoolExecutor(len(crowd)) as threads:
        with ExitStack() as calls:
            hanging = threads.map(Client.get, crowd, ways)
            for _ in crowd:
                calls.enter_context(silent.accept()[0])
            again = client.get(back)["Refresh"].partition("url=")[2]
            assert client.get(again + "." * 20).status_code == 503
        assert {page.status_code for page in hanging} == {502}
    assert len(crowd) < WebLimits().page_threads
    cache.delete(key)
    assert "Choose a username" in client.get(again, follow=True).text


def test_the_doctor_names_the_redirect_address_or_what_is_wrong(provider, settings):
    assert check_sign_on().detail.endswith(f"{PUBLIC_URL}/accounts/sign-on/callback/")
    settings.SIGN_ON = provider.configuration(ISSUER=f"{provider.url}/typo")
    finding = check_sign_on()
    assert (finding.ok, "404" in finding.detail) == (False, True)


@pytest.mark.parametrize(
    ("claim", "claims", "listed_as"),
    [
        ("email", {"email": "a@b.test", "email_verified": "true"}, "a@b.test"),
        ("email", {"email": "a@b.test", "email_verified": "false"}, ""),
        ("email", {"email": "a@b.test"}, ""),
        ("number", {"number": 1234}, "1234"),
        ("number", {"number": ["1234"]}, "1234"),
        ("number", {"number": ["1", "2"]}, ""),
        ("number", {"number": "1\0"}, ""),
        ("number", {"number": None}, ""),
    ],
)
def test_only_a_plain_claim_or_a_verified_address_counts(
    provider, settings, claim, claims, listed_as
):
    settings.SIGN_ON = provider.configuration(CLAIM=claim)
    assert Identity.from_claims({"iss": "i", "sub": "s", **claims}).listed_as == listed_as


@pytest.mark.parametrize(
    ("change", "cure"),
    [
        ({"ARENA_OIDC_ISSUER": "http://login.example.org"}, "unencrypted"),
        ({"ARENA_OIDC_ISSUER": "login.example.org"}, "https://"),
        ({"ARENA_OIDC_CLIENT_SECRET": ""}, "ARENA_OIDC_CLIENT_SECRET is needed"),
        ({"ARENA_PUBLIC_URL": ""}, "set ARENA_PUBLIC_URL"),
        ({"ARENA_OIDC_COLUMN": "student_id"}, "set ARENA_OIDC_CLAIM"),
    ],
)
def test_wrong_settings_are_refused_with_their_cure(change, cure):
    complete = {
        "ARENA_PUBLIC_URL": PUBLIC_URL,
        "ARENA_OIDC_ISSUER": "https://login.example.org/",
        "ARENA_OIDC_CLIENT_ID": "arena",
        "ARENA_OIDC_CLIENT_SECRET": "secret",
    }
    assert Configuration(complete).sign_on.issuer == "https://login.example.org"
    with pytest.raises(SettingError, match=cure):
        Configuration(complete | change)


def test_passwords_cannot_be_turned_off_with_no_other_way_in():
    with pytest.raises(SettingError, match="no way to sign in"):
        Configuration({"ARENA_PASSWORDS": "staff"})


def test_an_arena_without_sign_on_does_not_load_its_libraries():
    program = (
        "import django, sys; django.setup();"
        "from tournaments.serving import preloading; preloading.load_pages();"
        "sys.exit(sorted({'requests', 'jwt', 'oauthlib'} & set(sys.modules)) or None)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
