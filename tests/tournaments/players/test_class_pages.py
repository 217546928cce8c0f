import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tournaments.players.models import ClassList, PasswordLink, Player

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
    page = preview(teacher, LIST + "Emmy,1815,\n").text
    assert "Row 2 has the same student id" in page
    assert "previewed" not in page
    assert teacher.post("/classes/import/", {"previewed": "made up"}).url == "/classes/"


def test_an_unreadable_file_is_explained_on_the_form(teacher):
    assert "No row names the columns" in preview(teacher, "a,b").text


def test_a_sign_up_after_the_preview_stops_the_import_and_shows_it_anew(teacher):
    previewed = preview(teacher)
    Player.objects.create_user("Analyst")
    again = confirm(teacher, previewed)
    assert "nothing was changed" in again.text
    assert "existing account" in again.text
    assert (Player.objects.count(), ClassList.objects.count()) == (2, 0)
    confirm(teacher, again)
    assert PasswordLink.objects.get().player.student_id == "1912"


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
    assert "1 player has no password" in teacher.get(class_page).text
    teacher.post(class_page)
    assert PasswordLink.objects.get().player.student_id == "1912"


def test_the_admin_edits_a_class_and_leads_to_a_players_link(teacher, class_page, owner):
    page = teacher.get(f"/admin/players/player/{owner.pk}/change/").text
    assert f"/accounts/{owner.pk}/link/" in page
    address = f"/admin/players/classlist/{ClassList.objects.get().pk}/change/"
    assert "analyst" in teacher.get(address).text
