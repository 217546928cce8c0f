import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tournaments.members.models import ClassList, RosterEntry
from tournaments.players.models import PasswordLink, Player

LIST = "Name,ID,Username\nAda <b>Lovelace,1815,analyst\n=Alan Turing,1912,\n"


@pytest.fixture
def teacher(client_of, staff):
    return client_of(staff)


def preview(teacher, text=LIST, name="7B"):
    file = SimpleUploadedFile("list.csv", text.encode())
    return teacher.post("/classes/", {"name": name, "file": file})


def confirm(teacher, previewed):
    return teacher.post("/classes/import/", {"previewed": previewed.context["previewed"]})


@pytest.fixture
def class_page(teacher):
    return confirm(teacher, preview(teacher)).url


def test_a_preview_saves_nothing_and_shows_names_as_text(teacher):
    assert "Ada &lt;b&gt;Lovelace" in preview(teacher).text
    assert (Player.objects.count(), ClassList.objects.count()) == (1, 0)


def test_a_preview_with_an_error_cannot_be_confirmed(teacher):
    page = preview(teacher, LIST + "Emmy,1815,\n")
    assert "Row 2 has the same student id" in page.text
    assert ">Import<" not in page.text
    confirm(teacher, page)
    assert not ClassList.objects.exists()
    assert teacher.post("/classes/import/", {"previewed": "made up"}).url == "/classes/"


def test_an_unreadable_file_is_explained_on_the_form(teacher):
    assert "nobody below the headings" in preview(teacher, "Name,ID").text


def choose(teacher, previewed, **changes):
    """Sends the preview's form as a browser would, with these changes."""
    layout = previewed.context["preview"].layout
    shown = {"header": layout.header, "left_out": list(layout.left_out), **layout.columns}
    fields = {"previewed": previewed.context["previewed"], **shown, **changes}
    return teacher.post("/classes/import/", fields)


def members():
    return sorted(
        RosterEntry.objects.filter(player__class_lists__name="7B").values_list(
            "real_name", "student_id"
        )
    )


@pytest.mark.parametrize(("headings", "header"), [("Nazwisko;Imię;Numer\n", 1), ("", 0)])
def test_the_organiser_says_which_column_is_which(teacher, headings, header):
    page = preview(teacher, f"{headings}Curie;Maria;1867\nBanach;Stefan;1892\n")
    assert "Choose the columns" in page.text
    assert "chosen twice" in choose(teacher, page, name=0, student_id=0).text
    page = choose(teacher, page, header=header, last_name=0, update="yes")
    assert "Only one part of each name" in page.text
    page = choose(teacher, page, first_name=1, update="yes")
    assert "No student id is read" in page.text
    page = choose(teacher, page, student_id=2)
    assert "Check the preview with your changes" in page.text
    assert not ClassList.objects.exists()
    choose(teacher, page)
    assert members() == [("Maria Curie", "1867"), ("Stefan Banach", "1892")]


def test_the_organiser_leaves_rows_out_and_takes_others_back_in(teacher):
    page = preview(teacher, "Name,ID\nSum,1\nTest Student,#N/A\nAlan Turing,1912\n")
    assert page.context["preview"].layout.left_out == {2}
    assert "Nobody is left" in choose(teacher, choose(teacher, page, left_out=[2, 3, 4])).text
    choose(teacher, choose(teacher, page, left_out=[3], update="yes"))
    assert members() == [("Alan Turing", "1912"), ("Sum", "1")]


def test_a_row_that_only_the_wrong_column_left_out_comes_back(teacher):
    page = preview(teacher, "ID,Uczeń\n,Maria Curie\n1892,Stefan Banach\n")
    choose(teacher, choose(teacher, page, name=1, update="yes"))
    assert members() == [("Maria Curie", ""), ("Stefan Banach", "1892")]


def test_of_two_columns_with_one_heading_neither_is_guessed(teacher):
    assert preview(teacher, "Name,ID,ID\nA B,1,2").context["preview"].layout.columns == {"name": 0}


def test_a_sign_up_after_the_preview_stops_the_import_and_shows_it_anew(teacher):
    previewed = preview(teacher)
    Player.objects.create_user("Analyst")
    again = confirm(teacher, previewed)
    assert "nothing was changed" in again.text
    assert "existing account" in again.text
    assert (Player.objects.count(), ClassList.objects.count()) == (2, 0)
    confirm(teacher, again)
    assert RosterEntry.of(PasswordLink.objects.get().player).student_id == "1912"


def test_a_class_is_found_again_whatever_the_case_of_its_name(teacher, class_page):
    assert confirm(teacher, preview(teacher, name=" 7b ")).url == class_page


def test_the_slips_and_the_download_have_the_same_links_at_the_public_address(
    teacher, class_page, settings
):
    settings.PUBLIC_URL = "https://arena.example.org"
    download = teacher.get(f"{class_page}players.csv").content.decode("utf-8-sig")
    ada, alan = csv.DictReader(io.StringIO(download))
    assert alan["Name"] == "'=Alan Turing"
    assert ada["Password link"].startswith("https://arena.example.org/join/")
    assert ada["Password link"] in teacher.get(f"{class_page}slips/").text


def test_new_links_go_only_to_those_who_cannot_get_in(teacher, class_page):
    ada = Player.objects.get(username="analyst")
    ada.set_password("her own")
    ada.save()
    PasswordLink.objects.all().delete()
    assert "1 player has no way in" in teacher.get(class_page).text
    teacher.post(class_page)
    assert RosterEntry.of(PasswordLink.objects.get().player).student_id == "1912"


def test_the_admin_finds_a_pupil_by_name_and_leads_to_a_players_link(teacher, class_page, owner):
    page = teacher.get(f"/admin/players/player/{owner.pk}/change/").text
    assert f"/accounts/{owner.pk}/link/" in page
    found = teacher.get("/admin/players/player/?q=lovelace&o=2").context["cl"].result_list
    assert [(player.username, player.student_id) for player in found] == [("analyst", "1815")]


def test_a_class_is_renamed_thinned_and_deleted_on_its_own_page(teacher, class_page):
    ada = Player.objects.get(username="analyst")
    ClassList.objects.create(name="8A")
    assert "(analyst) 1815" in teacher.get(f"{class_page}edit/").text
    assert "already exists" in teacher.post(f"{class_page}edit/", {"name": "8a"}).text
    teacher.post(f"{class_page}edit/", {"name": "7C", "leaving": [ada.pk]})
    assert ClassList.objects.get(name="7C").players.get() != ada
    for _ in range(2):
        assert teacher.post(f"{class_page}delete/", {"confirmed": "yes"}).url == "/classes/"
    assert (ClassList.objects.count(), RosterEntry.objects.count()) == (1, 2)
