"""Give the arena's classes, invitations, real names and student ids to the first space."""

from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.management.color import no_style
from django.db import migrations
from django.db.models import Q

FIRST = {"space_id": 1}


def copy(apps: Any, schema_editor: Any) -> None:
    connection = schema_editor.connection
    for name in ("ClassList", "Invitation"):  # with their ids, which addresses and entries have
        old, new = apps.get_model("players", name), apps.get_model("members", name)
        new.objects.bulk_create(new(**row, **FIRST) for row in old.objects.values())
        for statement in connection.ops.sequence_reset_sql(no_style(), [new]):
            schema_editor.execute(statement)
    old, new = (apps.get_model(app, "ClassList").players.through for app in ("players", "members"))
    new.objects.bulk_create(new(**row) for row in old.objects.values("classlist_id", "player_id"))
    _list_players(apps, in_a_class=old.objects.values("player_id"))
    connection.check_constraints()  # PostgreSQL alters no table that has checks to come


def _list_players(apps: Any, in_a_class: Any) -> None:
    entry, membership = apps.get_model("members.RosterEntry"), apps.get_model("spaces.Membership")
    players = apps.get_model("players.Player").objects.order_by("pk")
    listed = list(players.filter(Q(pk__in=in_a_class) | ~Q(real_name="", student_id="")))
    entry.objects.bulk_create(
        entry(
            player=player,
            real_name=player.real_name,
            student_id=player.student_id,
            # Only of an account that was never used is it certain that a list made it.
            made_account=not player.last_login
            and player.password.startswith(UNUSABLE_PASSWORD_PREFIX),
            **FIRST,
        )
        for player in listed
    )
    memberships = [membership(player=player, **FIRST) for player in listed]
    membership.objects.bulk_create(memberships, ignore_conflicts=True)


def copy_back(apps: Any, schema_editor: Any) -> None:
    invitation, class_list = (apps.get_model("players", n) for n in ("Invitation", "ClassList"))
    names = [field.name for field in invitation._meta.fields]
    invitations = apps.get_model("members.Invitation").objects.filter(player=None, **FIRST)
    invitation.objects.bulk_create(invitation(**row) for row in invitations.values(*names))
    for one in apps.get_model("members.ClassList").objects.filter(**FIRST):
        class_list.objects.create(pk=one.pk, name=one.name)
        places = one.players.through.objects.filter(classlist=one).values(
            "classlist_id", "player_id"
        )
        through = class_list.players.through
        through.objects.bulk_create(through(**row) for row in places)
    for entry in apps.get_model("members.RosterEntry").objects.filter(**FIRST):
        player = apps.get_model("players.Player").objects.filter(pk=entry.player_id)
        player.update(real_name=entry.real_name, student_id=entry.student_id)
    for name in ("Invitation", "ClassList", "RosterEntry"):
        apps.get_model("members", name).objects.all().delete()
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("members", "0001_initial"), ("players", "0002_restored_accounts")]

    operations = [migrations.RunPython(copy, copy_back)]
