"""Who has a mark in a gauntlet with bands."""

from django.core.exceptions import ValidationError

from tournaments.brackets.entry.lineup import all_pupils, class_members, gather
from tournaments.brackets.models import Absence, Participant, Tournament
from tournaments.members.models import RosterEntry
from tournaments.players.models import Player
from tournaments.teams import owners


def participants_of(tournament: Tournament) -> list[Participant]:
    """A row for each person, with `entry` and `team`. Those who came after the start are unsaved.

    Unless a class is entered, every pupil of the space has one, entered or not. A team whose rows
    are stored takes no more members here, or a newcomer could join one for its mark.
    """
    stored = list(tournament.participants.select_related("player", "team"))
    closed = {row.team_id for row in stored}
    classes = class_members(tournament)
    others, absence = list(classes), Absence.JOINED_LATE
    if not tournament.entered_classes.exists():
        others = list(all_pupils())
        absence = Absence.JOINED_LATE if tournament.enters_all_pupils else Absence.NOT_ENTERED
    plays_for = owners.owners_for(others).items()
    teams = {pk: owner for pk, owner in plays_for if owner.is_team and owner.pk not in closed}
    rows = {
        player.pk: Participant(
            tournament=tournament,
            player=player,
            team=teams.get(player.pk),
            class_names=classes.get(player, []),
            absence=absence,
        )
        for player in others
    }
    if not tournament.started_at:
        rows |= {row.player_id: row for row in gather(tournament).participants}
    rows |= {row.player_id: row for row in stored}
    for player_id, entry in RosterEntry.of_each(row.player for row in rows.values()).items():
        rows[player_id].entry = entry
    return list(rows.values())


def participant_for(tournament: Tournament, player: Player) -> Participant | None:
    stored = tournament.participants.filter(player=player).first()
    return stored or next((r for r in participants_of(tournament) if r.player == player), None)


def has_changed_team(row: Participant) -> bool:
    """Whether what they upload now belongs to another owner than the one that gives their mark."""
    return owners.owner_for(row.player).pk != row.owner_id


def named_by(tournament: Tournament, person_or_team: Player) -> list[Participant]:
    """The row of a person, or those of a team's members."""
    wanted = person_or_team.pk
    if rows := [r for r in participants_of(tournament) if wanted in (r.player_id, r.team_id)]:
        return rows
    raise ValidationError(f"{person_or_team} has no mark in {tournament}.")


def admit(tournament: Tournament, person_or_team: Player) -> Player:
    """Store the rows of a person's whole side, so that its uploads count. Returns its owner.

    Hold the tournament's lock.
    """
    first = named_by(tournament, person_or_team)[0]
    store([row for row in participants_of(tournament) if row.owner_id == first.owner_id])
    return first.team or first.player


def store(rows: list[Participant]) -> None:
    """Keep the rows of those who came after the start, so that they never lose their mark."""
    new = [row for row in rows if row.pk is None]
    for row in new:
        row.absence = Absence.NO_BOT
    Participant.objects.bulk_create(new, ignore_conflicts=True)
