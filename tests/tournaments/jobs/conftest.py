import pytest

from tests.support.cast import GAME, program
from tournaments.submissions.uploads import submit


@pytest.fixture
def job(transactional_db, owner):
    return submit(owner, GAME, "bot", program()).submissions.get()
