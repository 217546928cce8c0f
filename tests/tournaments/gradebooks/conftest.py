import pytest

from tests.support.members import listed_player
from tests.tournaments.brackets.conftest import repeatable_seed  # noqa: F401
from tests.tournaments.brackets.marking.conftest import course  # noqa: F401

PUPILS = {
    "ada": ("Ada Lovelace", "0007003", "strong"),
    "emmy": ("Emmy Nöther", "7004", "fair"),
    "alan": ("Alan Turing", "7005", "weak"),
}


@pytest.fixture
def pupils(course):  # noqa: F811
    for username, (name, student_id, bot) in PUPILS.items():
        listed_player(username, real_name=name, student_id=student_id, email=f"{username}@x.test")
        course.upload(username, bot)
    return course


@pytest.fixture
def marked(pupils):
    """Ada has 80 of 80, Emmy 50 and Alan 0."""
    pupils.start()
    return pupils.mark()
