import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from tests.support.members import listed_player, put_on_list
from tests.support.spaces import first_space
from tests.tournaments.members.importing.reading import roster_of
from tournaments.members.importing.enrolment import OutdatedPreview, enrol
from tournaments.members.importing.plan import make_plan
from tournaments.members.models import ClassList, RosterEntry
from tournaments.players.models import PasswordLink, Player
from tournaments.spaces.current import within

pytestmark = pytest.mark.django_db


def people(*rows):
    return roster_of("\n".join(["Name;ID;Username", *rows]).encode()).people


def plan(*rows, name="7B"):
    return make_plan(name, people(*rows))


def imported(*rows, name="7B"):
    return enrol(name, people(*rows), plan(*rows, name=name).fingerprint, None)[0]


def test_a_username_comes_from_the_file_or_tells_nothing():
    imported("Ada Lovelace;1815;Analyst", "Alan Turing;1912")
    ada, alan = Player.objects.order_by("roster_entries__student_id")
    assert ada.username == "Analyst"
    assert re.fullmatch(r"[a-z]+-[a-z]+-\d{3}", alan.username)
    assert not alan.has_usable_password()
    assert alan.password_link.works


@pytest.mark.parametrize("name", ["7B", "Chess club"])
@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("Paul Erdős;0042", "ERDOS, Paul;42"),
        ("Paul Erdős", "Paul Erdős"),
        ("Paul Erdős", "Paul Erdős;42"),
        ("Paul Erdős;42", "Paul Erdős"),
        ("张伟", "张伟"),
        (";#42;#paul", ";42;paul"),
        (";;paul", ";;PAUL"),
        (";1234", ";1,234"),
        ("Paul Erdős;42;paul", "Pál Erdős;42;paul"),
    ],
)
def test_a_list_with_a_late_joiner_adds_only_them(first, again, name):
    imported(first)
    link = PasswordLink.objects.get()
    assert imported(again, "Alan Turing", name=name).players.count() == 2
    assert Player.objects.count() == 2
    assert PasswordLink.objects.get(pk=link.pk).code == link.code


def test_an_account_in_use_joins_the_class_but_gets_no_link_and_loses_nothing(staff):
    user = put_on_list(Player.objects.create_user("ada", password="her own"), real_name="Ada King")
    rows = ["King, Ada;1815;ADA", "Alan Turing;;staff"]
    assert [step.account for step in plan(*rows).doubtful] == [staff]
    assert set(imported(*rows).players.all()) == {user, staff}
    user.refresh_from_db()
    entry = RosterEntry.of(user)
    assert (user.username, entry.real_name, entry.student_id) == ("ada", "Ada King", "1815")
    assert user.check_password("her own")
    assert not PasswordLink.objects.exists()


def test_namesakes_are_told_apart_by_id_username_or_class():
    first = imported("Wei Zhang;1").players.get()
    imported("Wei Zhang;2", "Wei Zhang;;wei", name="8A")
    assert Player.objects.count() == 3
    assert plan("Wei Zhang").steps[0].account == first
    assert "Several people" in plan("Wei Zhang", name="8A").steps[0].errors[0]


@pytest.mark.parametrize(
    "text", ["Surname\nCurie", "Surname\nde la Cruz", "Name\nCurie", "Surname;First\nde la Cruz;"]
)
def test_a_surname_alone_never_makes_two_people_one(text):
    listed = roster_of(text.encode()).people
    enrol("7B", listed, make_plan("7B", listed).fingerprint, None)
    (step,) = make_plan("7B", listed).new
    assert "leave this row out" in step.doubt


def test_a_label_in_another_language_is_flagged():
    assert [step.row for step in plan("Punkte", "Paul Erdős", "Alan Turing").doubtful] == [2]


def test_a_match_by_name_alone_outside_the_class_is_flagged():
    imported("Wei Zhang")
    assert not plan("Wei Zhang").doubtful
    assert plan("Wei Zhang", name="8A").doubtful


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["A;7", "B;007"], "Row 2 has the same student id"),
        (["A;;x", "B;;X"], "Row 2 has the same username"),
        (["A B", "B, A"], "Row 2 has the same name"),
        ([";1815", ";;ada"], "Row 2 is the same player"),
        (["A", "Alan Turing;1815"], "id belongs to Ada Lovelace (ada)"),
        (["A", "Ada Lovelace;1815;other"], "id belongs to Ada Lovelace (ada)"),
        (["A", "Alan Turing;;ada"], "username belongs to Ada Lovelace, 1815"),
    ],
)
def test_one_wrong_row_stops_the_whole_import(rows, cause):
    listed_player("ada", real_name="Ada Lovelace", student_id="1815")
    (step,) = plan(*rows).wrong
    assert step.person.row == 3
    assert cause in step.errors[0]
    with pytest.raises(OutdatedPreview):
        imported(*rows)
    assert (Player.objects.count(), ClassList.objects.count()) == (1, 0)


def test_a_thousand_rows_take_few_queries(django_assert_max_num_queries):
    with django_assert_max_num_queries(80):
        class_list = imported(*(f"Student {number};{number}" for number in range(1000)))
    assert class_list.players.filter(password_link__isnull=False).count() == 1000


def test_of_two_imports_at_once_only_one_makes_the_players(transactional_db, staff):
    fingerprint, together = plan("Alan Turing;1912").fingerprint, Barrier(2)

    def confirm(name):
        together.wait()
        try:
            with within(first_space()):
                return bool(enrol(name, people("Alan Turing;1912"), fingerprint, staff))
        except OutdatedPreview:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(confirm, ["7B", "8A"])) == [False, True]
    assert RosterEntry.objects.filter(student_id="1912").count() == 1
