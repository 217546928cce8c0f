import pytest

from tests.support.cast import active_version
from tests.tournaments.reviews.playing import played


@pytest.fixture
def own(owner):
    return active_version(owner)


@pytest.fixture
def rivals(rival):
    return active_version(rival)


@pytest.fixture
def match(own, rivals):
    return played(own, rivals)


@pytest.fixture
def client(client_of, owner):
    return client_of(owner)
