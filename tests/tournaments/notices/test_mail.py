"""Notices by mail, against an SMTP listener on loopback."""

import re
import socket

import pytest
from django.test import Client
from django.utils import timezone

from tests.support.cast import GAME, program
from tests.support.mail_server import running_mail_server, until_mail_has_gone
from tournaments.backup import restore, save
from tournaments.notices.mailing import mail_due_notices
from tournaments.notices.models import Notice, Subscription
from tournaments.players.models import Player
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.uploads import submit

ALL = ["bot", "announcement", "deadline"]


@pytest.fixture
def inbox(settings):
    with running_mail_server(settings) as inbox:
        yield inbox


def subscribe(player, address="owner@example.org", kinds=ALL):
    Player.objects.filter(pk=player.pk).update(email=address)
    return Subscription.objects.create(player=player, kinds=kinds, confirmed_address=address)


def links_in(mail):
    return re.findall(r"https://arena\.test(/\S+)", mail.get_content())


def test_mail_goes_once_to_a_confirmed_address_until_it_is_stopped(
    inbox, announce, owner, rival, client_of
):
    Player.objects.filter(pk=owner.pk).update(email="owner@example.org")
    member = client_of(owner)
    with until_mail_has_gone():
        member.post("/notices/mail/", {"kinds": ["announcement"]})
    announce("Too early")
    mail_due_notices()
    [confirm] = links_in(inbox.pop())
    assert (inbox, client_of(rival).post(confirm).status_code) == ([], 404)
    member.post(confirm)

    announce("Ünï <b>&", "Bring *paper* & <pens>")
    mail_due_notices()
    mail_due_notices()
    [mail] = inbox
    assert (mail["To"], mail["Subject"]) == ("owner@example.org", "[Course] Ünï <b>&")
    assert "Bring *paper* & <pens>" in mail.get_content()
    page, stop = links_in(mail)
    assert member.get(page).status_code == 200

    announce("On its way")
    assert "no more notices by mail" in Client().post(stop, follow=True).text
    mail_due_notices()
    assert len(inbox) == 1


def test_a_changed_address_must_be_confirmed_anew(inbox, announce, owner):
    subscribe(owner)
    Player.objects.filter(pk=owner.pk).update(email="victim@example.org")
    announce("Hello")
    mail_due_notices()
    assert inbox == []


def test_nobody_can_be_flooded_with_requests_to_confirm(inbox, owner, client_of):
    Player.objects.filter(pk=owner.pk).update(email="victim@example.org")
    member = client_of(owner)
    with until_mail_has_gone():
        pages = [member.post("/notices/mail/", {"kinds": ALL}, follow=True) for _ in range(4)]
    assert (len(inbox), "Try again in an hour" in pages[-1].text) == (3, True)


def test_mail_about_a_bot_waits_and_is_dropped_once_it_was_read(inbox, owner):
    subscribe(owner)
    for name in ("read", "unread"):
        record_verdict(submit(owner, GAME, name, program()), reason="crash: No.", log="")
    mail_due_notices()
    assert inbox == []
    Notice.objects.update(mail_at=timezone.now())
    Notice.objects.filter(text__contains="bot read").update(is_read=True)
    mail_due_notices()
    assert ["bot unread" in mail["Subject"] for mail in inbox] == [True]


def test_mail_waits_for_a_server_that_hangs(inbox, announce, owner, settings):
    subscribe(owner)
    port, settings.EMAIL_TIMEOUT = settings.EMAIL_PORT, 0.05
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_PORT = silent.getsockname()[1]
        announce("Hello")
        with pytest.raises(OSError, match="timed out"):
            mail_due_notices()
    settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = port, 60
    mail_due_notices()
    assert len(inbox) == 1


def test_a_refused_address_holds_up_no_other(inbox, announce, course):
    for name in ("gone", "full", "fine"):
        course.memberships.create(player=(player := Player.objects.create_user(name)))
        subscribe(player, f"{name}@example.org")
    announce("Hello")
    mail_due_notices()
    mail_due_notices()
    assert [mail["To"] for mail in inbox] == ["fine@example.org"]
    assert Notice._base_manager.exclude(mail_at=None).get().player.username == "full"


@pytest.mark.sqlite_only
def test_a_restore_repeats_no_mail_and_keeps_a_stop(
    transactional_db, inbox, announce, owner, tmp_path
):
    subscribe(owner)
    announce("Hello")
    save(tmp_path / "backup")
    Subscription.objects.update(kinds=[])
    restore(tmp_path / "backup", replace=True, save_first=False)
    assert (Subscription.objects.get().kinds, Notice._base_manager.get().mail_at) == ([], None)
