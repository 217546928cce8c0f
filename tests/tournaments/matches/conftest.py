import pytest

from tests.support.cast import active_version, ladder_match
from tournaments.ladders.tasks import play_ladder_match


@pytest.fixture
def play(ladder, owner, rival):
    def play(own_code=None, rival_code=None):
        ladder.deals = 4
        versions = active_version(owner, code=own_code), active_version(rival, code=rival_code)
        match = ladder_match(ladder, *versions)
        play_ladder_match(match.pk)
        match.refresh_from_db()
        return match

    return play
