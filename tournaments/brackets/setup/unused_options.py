"""Options that a script sent for a format which has no use for them."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from engine.formats import Format, Ranking
from tournaments.brackets.models import Tournament
from tournaments.brackets.setup.forms import MARKING, SETTINGS

LEAGUES = "a round robin or a gauntlet"
SINGLE_ELIMINATION = "a single elimination"
# A script that makes tournaments of every format may well send it to each.
ALWAYS_HARMLESS = "rounds"
# With bands, the deals are as many as it takes, luck is taken out, and results are private.
SET_BY_BANDS = ["deals", "ranking", "hold"]


def unused_options(tournament: Tournament, values: Mapping[str, Any]) -> dict[str, str]:
    """The options among the values that the format does not use, each with what it is for."""
    setup, has_bands = tournament.setup, tournament.has_bands
    repeats = setup.format in (Format.ROUND_ROBIN, Format.GAUNTLET) and not has_bands
    can_qualify = setup.format in (Format.ROUND_ROBIN, Format.SWISS)
    is_single = setup.knockout_format == Format.SINGLE_ELIMINATION
    by_points = setup.format == Format.SWISS and setup.ranking == Ranking.POINTS
    options = {
        "rounds": (setup.format == Format.SWISS, "a Swiss tournament"),
        "repeats": (repeats, LEAGUES),
        "ranking": (repeats or by_points, LEAGUES),
        "house_bots": (setup.format == Format.GAUNTLET, "a gauntlet"),
        "qualifiers": (can_qualify, "a round robin or a Swiss tournament"),
        "groups": (setup.format == Format.ROUND_ROBIN, "a round robin with qualifiers"),
        "knockout": (setup.knockout_format == setup.knockout, "a tournament with qualifiers"),
        "advance": (is_single, SINGLE_ELIMINATION),
        "third_place": (is_single, SINGLE_ELIMINATION),
        **dict.fromkeys(MARKING, (has_bands, "a gauntlet with bands")),
    }
    if has_bands:
        options |= dict.fromkeys(["repeats", *SET_BY_BANDS], (False, "a tournament with no bands"))
    return {name: use for name, (holds, use) in options.items() if name in values and not holds}


def reset_unused_options(tournament: Tournament, values: Mapping[str, Any]) -> list[str]:
    """Reset the unused options that are harmless, with a sentence on each. Refuse any other."""
    unused, blank = unused_options(tournament, values), Tournament()
    harmless = [ALWAYS_HARMLESS, *(SET_BY_BANDS if tournament.has_bands else [])]
    if refusals := [
        f"{name}: It would have no effect. It is for {use}."
        for name, use in unused.items()
        if name not in harmless and values[name] and values[name] != getattr(blank, name)
    ]:
        raise ValidationError(refusals)
    for name in unused.keys() & SETTINGS:
        setattr(tournament, name, getattr(blank, name))
    return [f"{name} was ignored. It is for {use}." for name, use in unused.items()]
