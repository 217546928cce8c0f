import pytest

from tests.tournaments.sign_on.provider import PUBLIC_URL, running_provider


@pytest.fixture(scope="package")
def provider_process():
    with running_provider() as running:
        yield running


@pytest.fixture
def provider(provider_process, settings, db, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.SIGN_ON, settings.PUBLIC_URL = provider_process.configuration(), PUBLIC_URL
    settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 60  # a busy machine fails no test
    return provider_process
