"""Work out from each tournament's log which classes it has, and who has a row in its marks."""

import re
from collections import defaultdict
from datetime import datetime
from typing import Any

from django.db import migrations

CLASS_ENTERED = re.compile(r"Entered the class (.+)\.", re.DOTALL)
EVERYONE_ENTERED = "Entered every player with a bot."


def recover(apps: Any, schema_editor: Any) -> None:
    classes = {one.name: one for one in apps.get_model("players", "ClassList").objects.all()}
    for tournament in apps.get_model("brackets", "Tournament").objects.all():
        log = list(tournament.log.order_by("pk"))
        names = {found[1] for entry in log if (found := CLASS_ENTERED.fullmatch(entry.text))}
        members = defaultdict(list)
        for name in sorted(names & classes.keys()):  # some were renamed or deleted since
            tournament.entered_classes.create(class_list=classes[name])
            for player in classes[name].players.all():
                members[player].append(name)
        _note_who_left(tournament, log, members)
        if tournament.started_at:
            _store_participants(tournament, members)
            continue
        _free_seeded_bots(tournament, log)
        if all(entry.text != EVERYONE_ENTERED for entry in log):
            # Their class enters them now, so leaving it takes them out.
            tournament.admissions.filter(player__in=members).update(automatic=False)


def _note_who_left(tournament: Any, log: list[Any], members: dict[Any, list[str]]) -> None:
    """Withdrawing or removing a member's bot used to end their automatic entry."""
    end: datetime | None = tournament.started_at
    admissions = tournament.admissions.filter(player__in=members, automatic=False)
    for admission in admissions.exclude(player__in=tournament.entrants.values("bot__owner")):
        for entry in log:
            is_theirs = entry.text.startswith(f"Withdrew {admission.player.username}/")
            if is_theirs and (end is None or entry.created_at < end):
                admission.left_at = entry.created_at
                admission.was_removed = entry.actor_id != admission.player_id
        admission.save()


def _free_seeded_bots(tournament: Any, log: list[Any]) -> None:
    """Saving the seeds used to enter each automatic player's bot, as if it had been chosen."""
    entered = [entry.text for entry in log if entry.text.startswith("Entered ")]
    chosen = {name for text in entered for name in text.removeprefix("Entered ")[:-1].split(", ")}
    for entrant in tournament.entrants.exclude(position=None).select_related("bot__owner"):
        owner = entrant.bot.owner
        automatic = tournament.admissions.filter(player=owner, automatic=True)
        was_chosen = f"{owner.username}/{entrant.bot.name}" in chosen
        if automatic.update(position=entrant.position) and not was_chosen:
            entrant.delete()


def _store_participants(tournament: Any, members: dict[Any, list[str]]) -> None:
    absences = {
        player.pk: "not-entered" for player in members if player.date_joined < tournament.started_at
    }
    for admission in tournament.admissions.all():
        if admission.automatic:
            absences[admission.player_id] = "no-bot"
        elif admission.left_at:
            absences[admission.player_id] = "removed" if admission.was_removed else "withdrew"
    entrants = tournament.entrants.exclude(bot__owner__username="house")
    absences |= dict.fromkeys(entrants.values_list("bot__owner", flat=True), "no-bot")
    absences |= dict.fromkeys(entrants.exclude(seed=None).values_list("bot__owner", flat=True), "")
    class_names = {player.pk: names for player, names in members.items()}
    for pk, absence in absences.items():
        names = class_names.get(pk, [])
        tournament.participants.create(player_id=pk, class_names=names, absence=absence)


class Migration(migrations.Migration):
    dependencies = [("brackets", "0006_classes_and_marks")]

    operations = [migrations.RunPython(recover, migrations.RunPython.noop)]
