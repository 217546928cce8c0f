"""Running ladders on made-up results."""

import re

from tests.support.cast import finish_by_chance, ladder_match
from tournaments.ladders.fitting import refit
from tournaments.ladders.leaderboard import leaderboard
from tournaments.ladders.lifecycle import close_finished_finals
from tournaments.ladders.models import Ladder
from tournaments.ladders.roster import enter_new_versions, update_rosters
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match


def play(ladder, versions, rng, elos=None, **result):
    """One match. `elos` are the true strengths in seat order."""
    by_id = {version.pk: elo for version, elo in zip(versions, elos or [], strict=bool(elos))}
    return finish_by_chance(ladder_match(ladder, *versions), by_id, rng, **result)


def board(ladder):
    """The settled leaderboard, by version."""
    enter_new_versions(ladder)
    refit(ladder)
    return {entry.version: entry for entry in leaderboard(ladder)}


def tend(rng):
    """As the chore does, but seeded, and with no rest between fits."""
    update_rosters()
    for ladder in Ladder.objects.all():
        if not ladder.is_fitted:
            refit(ladder)
    top_up(rng)
    close_finished_finals()


def work(rng, elos=None, most=100, fit_every=1, **result):
    """Be the one worker, until nothing is scheduled. Gives the matches played."""
    played = []
    while len(played) < most:
        (top_up if len(played) % fit_every else tend)(rng)
        if not (match := Match.objects.under_way().order_by("pk").first()):
            tend(rng)
            if not Match.objects.under_way().exists():
                return played
        else:
            played.append(finish_by_chance(match, elos or {}, rng, **result))
    return played


def seated(match):
    return [seat.version for seat in match.seats.all()]


def words(response):
    """A page's text, without its markup."""
    return " ".join(re.sub(r"<[^>]+>", "", response.text).split())
