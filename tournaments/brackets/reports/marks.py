"""Who is who in a tournament, and who is absent. For those who may see marks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tournaments.brackets.entry.lineup import class_members
from tournaments.brackets.models import Absence, Entrant, Participant
from tournaments.brackets.reports.report import TournamentReport
from tournaments.members.models import RosterEntry
from tournaments.players.models import Player

Cells = dict[str, object]


@dataclass(frozen=True)
class Absentee:
    participant: Participant
    entrant: Entrant | None  # a bot of theirs that was entered, and has no version to play

    @property
    def name(self) -> str:
        return self.participant.real_name or self.participant.player.public_name

    @property
    def note(self) -> str:
        return Absence(self.participant.absence or Absence.NO_BOT).label


class Marks:
    def __init__(self, report: TournamentReport) -> None:
        assert report.shows_marks
        self._report = report

    @cached_property
    def _participants(self) -> dict[int, Participant]:
        """The participants by player: those stored at the start, and later class members."""
        tournament = self._report.tournament
        if tournament.started_at:
            late = Absence.JOINED_LATE
            current = [
                Participant(tournament=tournament, player=player, class_names=names, absence=late)
                for player, names in class_members(tournament).items()
            ]
        else:
            current = self._report.lineup.participants
        stored = tournament.participants.select_related("player", "team")
        rows = {participant.player_id: participant for participant in [*current, *stored]}
        for player_id, entry in RosterEntry.of_each(row.player for row in rows.values()).items():
            rows[player_id].entry = entry
        return rows

    @cached_property
    def _by_owner(self) -> dict[int, list[Participant]]:
        rows = defaultdict(list)
        for one in sorted(self._participants.values(), key=lambda one: one.player.username):
            rows[one.owner_id].append(one)
        return rows

    def behind(self, owner: Player) -> list[Participant]:
        """The people for whom an owner's bots play: a team's members at the start, or a player."""
        return self._by_owner.get(owner.pk) or [self.of(owner)]

    def of(self, player: Player) -> Participant:
        if participant := self._participants.get(player.pk):
            return participant
        unlisted = Participant(player=player)
        if player.is_house or player.is_team:
            unlisted.entry = RosterEntry(player=player)  # with no query for each of its bots
        return unlisted

    @cached_property
    def absent(self) -> list[Absentee]:
        """Each entered bot that does not play, and each participant with no bot, by name."""
        report = self._report
        if report.tournament.started_at:
            unready = list(
                report.tournament.entrants.filter(seed=None).select_related("bot__owner")
            )
        else:
            unready = report.lineup.unready
        with_a_bot = {entrant.bot.owner_id for entrant in [*report.entrants, *unready]}
        absent = [
            Absentee(one, entrant) for entrant in unready for one in self.behind(entrant.bot.owner)
        ]
        absent += [
            Absentee(participant, None)
            for participant in self._participants.values()
            if participant.owner_id not in with_a_bot
        ]
        return sorted(absent, key=lambda one: one.name.casefold())

    @property
    def kept_names(self) -> list[Participant]:
        return [one for one in self._participants.values() if one.has_kept_name]

    def cells(self, entrant: Entrant) -> Iterator[Cells]:
        """What the private exports add to an entrant's row, for each person behind it."""
        owner = entrant.bot.owner
        for one in self.behind(owner):
            cells = _person(one) | {"uploaded_at": entrant.uploaded_at, "alias": entrant.bot.alias}
            if one.player.is_deleted:
                cells["note"] = Absence.DELETED.label
            if entrant.version and not owner.is_deleted:  # whose source is a stand-in now
                cells["digest"] = entrant.version.source_id
            yield cells

    def absent_cells(self) -> Iterator[Cells]:
        for one in self.absent:
            bot = str(one.entrant) if one.entrant else None
            yield _person(one.participant) | {"bot": bot, "status": "absent", "note": one.note}


def marks_on(report: TournamentReport) -> Marks | None:
    """The marks for the tournament's page.

    None while results are held back, as it may be projected.
    """
    is_private = report.shows_marks and (report.shows_held or not report.tournament.is_holding)
    return Marks(report) if is_private else None


def _person(participant: Participant) -> Cells:
    return {
        "player": participant.player.public_name,
        "team": participant.team.public_name if participant.team else "",
        "real_name": participant.real_name,
        "student_id": participant.student_id,
        "class": ", ".join(participant.class_names),
    }
