"""Finding a person on class lists by the operator's claim."""

import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client

from tests.support.spaces import make_space
from tests.tournaments.sign_on.provider import NEW, OLD, START, signed_in
from tournaments.members import custody
from tournaments.members.importing.enrolment import enrol
from tournaments.members.importing.plan import make_plan
from tournaments.members.importing.preview import Preview
from tournaments.members.models import Invitation, RosterEntry
from tournaments.players.models import Player
from tournaments.players.password_links import use_link
from tournaments.spaces.current import within
from tournaments.spaces.models import Role, Space

PASSWORD = "ripe bananas only"
ADA = "Ada Lovelace,1,,Ada@School.test"


@pytest.fixture(autouse=True)
def closed(settings):
    settings.SIGNUP = "closed"


def organiser_of(slug):
    organiser, is_new = Player.objects.get_or_create(username=f"{slug}-teacher")
    if is_new:
        make_space(slug).memberships.create(player=organiser, role=Role.ORGANISER)
    return organiser


def import_list(slug, *rows):
    """The accounts of the class afterwards."""
    organiser = organiser_of(slug)
    file = "\n".join(["Name,Student ID,Username,Email", *rows]).encode()
    with within(Space.objects.get(slug=slug)):
        people = Preview.of_file("Class", file).roster.people
        class_list, _ = enrol("Class", people, make_plan("Class", people).fingerprint, organiser)
        return list(class_list.players.order_by("pk"))


def spaces_of(name):
    return sorted(
        Player.objects.get(username=name).memberships.values_list("space__slug", flat=True)
    )


def test_a_listed_pupil_needs_no_slip_and_the_account_is_then_theirs_alone(provider):
    [ada] = import_list("maths", ADA)
    slip = ada.password_link.get_absolute_url()
    assert not signed_in(
        provider.sign_on("impostor", email="ada@school.test", email_verified=False)
    )
    assert signed_in(provider.sign_on("ada")) == ada.username
    assert Client().get(slip).status_code == 404
    with within(Space.objects.get(slug="maths")), pytest.raises(PermissionDenied):
        custody.issue_links([ada], organiser_of("maths"))
    assert not signed_in(provider.sign_on("successor", email="ada@school.test"))
    assert Player.objects.get(pk=ada.pk).email == ""


def test_a_person_on_two_spaces_lists_gets_one_account_in_both(provider):
    [first], [second] = import_list("maths", ADA), import_list("physics", ADA)
    assert signed_in(provider.sign_on("ada")) == first.username
    assert spaces_of(first.username) == ["maths", "physics"]
    assert not Player.objects.filter(pk=second.pk).exists()
    assert import_list("physics", ADA) == [first]


def test_a_list_that_is_imported_later_finds_their_account(provider):
    [ada] = import_list("maths", ADA)
    provider.sign_on("ada")
    assert import_list("physics", "Lovelace Ada,77,,ada@school.test") == [ada]
    assert spaces_of(ada.username) == ["maths", "physics"]


def test_a_list_opens_no_account_that_it_did_not_make_or_that_is_in_use(provider, staff):
    [elsewhere] = import_list("physics", "Bob Else,2,,bob@school.test")
    Player.objects.create_user("unused")
    names = [staff.username, elsewhere.username, "unused", "promoted", "with-password", "closed"]
    import_list("maths", *(f"Pupil {n},,{n},{n}@thief.test" for n in names))
    Player.objects.filter(username="promoted").update(is_staff=True)
    Player.objects.filter(username="closed").update(is_active=False)
    use_link(Player.objects.get(username="with-password").password_link, PASSWORD)
    assert [n for n in names if signed_in(provider.sign_on(n, email=f"{n}@thief.test"))] == []


@pytest.mark.parametrize(("address", "spaces"), [("ada", ["maths", "physics"]), ("eve", ["maths"])])
def test_another_spaces_place_comes_only_with_the_same_claim(provider, address, spaces):
    import_list("maths", f"Ada Lovelace,1,ada,{address}@school.test")
    import_list("physics", "Ada Lovelace,1,ada,ada@school.test")
    assert signed_in(provider.sign_on(address)) == "ada"
    assert spaces_of("ada") == spaces


def test_an_address_that_two_pupils_share_opens_neither_account(provider):
    import_list("maths", "Ann Twin,1,,parent@school.test", "Bea Twin,2,,parent@school.test")
    assert not signed_in(provider.sign_on("parent"))


@pytest.mark.parametrize(
    ("column", "value", "near_miss"),
    [("student_id", 1234, "11234"), ("username", "KATE", "\N{KELVIN SIGN}ate")],
)
def test_the_operator_names_the_claim_and_the_column(provider, settings, column, value, near_miss):
    settings.SIGN_ON = provider.configuration(CLAIM="campus_id", COLUMN=column)
    import_list("maths", "Kate Pupil,001234,kate,other@school.test")
    assert not signed_in(provider.sign_on("other", campus_id=near_miss))
    assert signed_in(provider.sign_on("kate", campus_id=value)) == "kate"


def test_connecting_ends_a_password_that_an_organiser_may_know(provider, client):
    [ada] = import_list("maths", ADA)
    use_link(ada.password_link, PASSWORD)
    import_list("physics", ADA)
    Player.objects.filter(roster_entries__space__slug="physics").update(is_active=False)
    provider.sign_on("ada", client)
    Player.objects.update(is_active=True)
    page = client.post(OLD, {"login": ada.username, "password": PASSWORD}, follow=True)
    assert (signed_in(page), "no longer works" in page.text) == (ada.username, True)
    assert spaces_of(ada.username) == ["maths", "physics"]


def test_a_slip_gives_its_place_to_the_account_that_a_person_has(provider):
    import_list("maths", ADA)
    [spare] = import_list("physics", "Ada Lovelace,1,,")
    assert signed_in(provider.sign_on("ada", fields={"link": spare.password_link.code}))
    assert RosterEntry._base_manager.values("player").distinct().count() == 1


@pytest.mark.parametrize("has_account", [False, True])
def test_an_invitation_to_a_private_space_lasts_through_sign_on(
    provider, settings, client, client_of, has_account
):
    settings.SIGNUP = "invitation"
    teacher = client_of(organiser_of("club"))
    teacher.post("/spaces/club/accounts/invitations/", {"label": "All", "places": 1, "days": 1})
    code = Invitation._base_manager.get().code
    if has_account:
        import_list("maths", "Ada Lovelace,1,ada,ada@school.test")
    page = provider.sign_on("ada", client, f"{START}?invitation={code}")
    assert (page.request["PATH_INFO"] == NEW) != has_account
    client.post(page.wsgi_request.get_full_path(), {"username": "ada"})
    assert "club" in spaces_of("ada")
