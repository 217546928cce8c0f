"""Changing the current space's teams. Refusals are ValidationErrors.

Players' rows are locked first, then the space's, then the teams'.
"""

import secrets
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import ProtectedError

from tournaments.members import custody, log
from tournaments.members.models import RosterEntry
from tournaments.notices.telling import tell_owner
from tournaments.players.models import Player, new_invitation_code
from tournaments.players.names import USERNAME_VALIDATORS
from tournaments.spaces import rules
from tournaments.spaces.current import current_space_id, within
from tournaments.spaces.models import Space
from tournaments.submissions import hooks
from tournaments.submissions.models import Bot
from tournaments.submissions.retiring import mark_retired
from tournaments.teams import owners
from tournaments.teams.models import LARGEST_TEAM, Team, TeamMember

JOINED = "Joined the team"


def lock(players: Iterable[Player] = ()) -> None:
    """Lock these players and the space's teams until the transaction ends."""
    custody.lock_accounts(players)
    list(Space.objects.select_for_update(no_key=True).filter(pk=current_space_id()))


def teams_of(players: Iterable[Player]) -> dict[int, Team]:
    """The team of each who is in one, by the player's id."""
    places = TeamMember.objects.filter(player__in=[player.pk for player in players])
    return {place.player_id: place.team for place in places.select_related("team__owner")}


@transaction.atomic
def make_team(name: str, players: Collection[Player], *, by: Player | None) -> Team:
    lock(players)
    _require_free(name)
    [team] = store_teams({name: ""}, by=by)
    _add(team, players, by)
    return team


def store_teams(groups: Mapping[str, str], *, by: Player | None) -> list[Team]:
    """Store teams with no members. `groups` gives each one's group by a name known to be free."""
    new_owners = Player.objects.bulk_create(
        Player(
            username=f"team:{secrets.token_hex(12)}",  # no person's has a colon
            team_name=name,
            password=make_password(None),
            is_active=False,
        )
        for name in groups
    )
    log.record_each(log.PEOPLE, [(f"Made the team {name}.", None) for name in groups], by=by)
    return Team.objects.bulk_create(
        Team(owner=owner, group=group)
        for owner, group in zip(new_owners, groups.values(), strict=True)
    )


@transaction.atomic
def change_team(
    team: Team, name: str | None = None, players: Collection[Player] | None = None, *, by: Player
) -> None:
    """Rename a team, or give it exactly these members, or both."""
    lock(players or ())
    if not Team.objects.filter(pk=team.pk).exists():
        raise ValidationError(f"The team {team} has just been removed.")
    if name is not None and name != team.name:
        _require_free(name, but_for=team)
        log.record(log.PEOPLE, f"Renamed the team {team} to the team {name}.", by=by)
        team.owner.team_name = name
        Player.objects.filter(pk=team.pk).update(team_name=name)
        if not team.group:
            RosterEntry.objects.filter(player__team_places__team=team).update(team=name)
    if players is not None:
        before = owners.people_of([team.owner])[team.owner]
        _add(team, [player for player in players if player not in before], by)
        move({player: None for player in before if player not in players}, by=by)
        if not players:
            _end(team, by)


def _add(team: Team, players: Collection[Player], by: Player | None) -> None:
    if len(players) > LARGEST_TEAM:
        raise ValidationError(f"A team has at most {LARGEST_TEAM} members.")
    taken = teams_of(players)
    if problems := [f"{one} is in the team {taken[one.pk]}." for one in players if one.pk in taken]:
        raise ValidationError([*problems, "A player can be in only one team."])
    move(dict.fromkeys(players, team), by=by)


def _require_free(name: str, but_for: Team | None = None) -> None:
    for validate in USERNAME_VALIDATORS:
        validate(name)
    teams = Team.objects.exclude(pk=but_for.pk) if but_for else Team.objects.all()
    if (
        teams.filter(owner__team_name__iexact=name).exists()
        or rules.members().filter(username__iexact=name).exists()
        or Bot.objects.filter(owner__username__iexact=name).exists()
    ):
        raise ValidationError(f"A team or a player here is called {name} already.")


def take_out(player: Player, *, by: Player | None) -> None:
    """Take a player out of their team, if they are in one. Call it in a transaction."""
    lock([player])
    move({player: None}, by=by)


def move(wanted: Mapping[Player, Team | None], *, by: Player | None) -> None:
    """Put each player into a team, or into none. The caller has called `lock` with the joiners.

    A joiner's own bots are retired, so that they neither meet the team's nor add to them.
    """
    now = teams_of(wanted)
    moves = {player: team for player, team in wanted.items() if now.get(player.pk) != team}
    left = {now[player.pk] for player in moves if player.pk in now}
    joiners = {player: team for player, team in moves.items() if team}
    custody.lock_accounts(team.owner for team in {*left, *joiners.values()})
    _retire_own_bots(joiners)
    TeamMember.objects.filter(player__in=[player.pk for player in moves]).delete()
    TeamMember.objects.bulk_create(
        TeamMember(player=player, team=team) for player, team in joiners.items()
    )
    lines = []
    for player, team in moves.items():
        owners.forget_team(player)
        if player.pk in now:
            lines.append((f"Left the team {now[player.pk]}.", player))
        if team:
            lines.append((f"{JOINED} {team}.", player))
    log.record_each(log.PEOPLE, lines, by=by)
    _write_groups({player.pk: team.label if team else "" for player, team in moves.items()})
    for team in left:
        team.code = new_invitation_code()  # the leaver knows the old one
    Team.objects.bulk_update(left, ["code"])
    for team in Team.objects.filter(pk__in=[team.pk for team in left], members=None).order_by("pk"):
        _end(team, by)


def _write_groups(groups: Mapping[int, str]) -> None:
    """Keep the class lists' groups, by player, in step with the teams."""
    entries = RosterEntry.objects.filter(player__in=groups)
    outdated = [entry for entry in entries if entry.team != groups[entry.player_id]]
    for entry in outdated:
        entry.team = groups[entry.player_id]
    RosterEntry.objects.bulk_update(outdated, ["team"])


def _retire_own_bots(joiners: Mapping[Player, Team]) -> None:
    bots = Bot.objects.in_use().filter(owner__in=[player.pk for player in joiners])
    for bot in bots.select_related("owner").order_by("pk"):
        if closed := ", ".join(hooks.closed_entries(bot)):
            raise ValidationError(
                f"{bot} is entered in {closed}, where entry has closed. It would be retired if "
                f"{bot.owner} joined a team now. Start the tournament or withdraw the bot first."
            )
        _retire(bot)
        text = f"{bot} is retired, as you are now in the team {joiners[bot.owner]}."
        advice = "Upload it again to make it one of the team's bots."
        tell_owner(bot.owner_id, f"team {bot.pk}", f"{text} {advice}", bot.get_absolute_url())


def _end(team: Team, by: Player | None) -> None:
    """Retire the bots of a team with no members. If it leaves no trace, delete it."""
    if not Team.objects.filter(pk=team.pk).exists():
        return
    for bot in team.owner.bots.in_use():
        _retire(bot)
    with suppress(ProtectedError):  # by its bots, marks or a line of a log
        Player.objects.filter(pk=team.pk).delete()
        log.record(log.PEOPLE, f"Removed the team {team}.", by=by)


def _retire(bot: Bot) -> None:
    mark_retired(bot)
    transaction.on_commit(partial(_take_out_of_play, bot.space_id, bot.pk))


def _take_out_of_play(space_id: int, bot_id: int) -> None:
    """Tell the ladders and tournaments, which take their own locks."""
    with within(space_id):
        bot = Bot.objects.select_related("owner").get(pk=bot_id)  # a deletion may have renamed it
        hooks.withdraw_bot(bot)
        hooks.announce_change(bot)
