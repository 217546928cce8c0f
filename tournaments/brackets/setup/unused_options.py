"""Options that a script sent for a format which has no use for them."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from engine.formats import Format, Ranking, Setup
from tournaments.brackets.models import Tournament

LEAGUES = "a round robin or a gauntlet"
SINGLE_ELIMINATION = "a single elimination"
# A script that makes tournaments of every format may well send it to each.
ALWAYS_HARMLESS = "rounds"


def unused_options(setup: Setup, values: Mapping[str, Any]) -> dict[str, str]:
    """The options among the values that the format does not use, each with what it is for."""
    repeats = setup.format in (Format.ROUND_ROBIN, Format.GAUNTLET)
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
    }
    return {name: use for name, (holds, use) in options.items() if name in values and not holds}


def reset_unused_options(tournament: Tournament, values: Mapping[str, Any]) -> list[str]:
    """Reset the unused options that are harmless, with a sentence on each. Refuse any other."""
    unused, blank = unused_options(tournament.setup, values), Tournament()
    if refusals := [
        f"{name}: It would have no effect. It is for {use}."
        for name, use in unused.items()
        if name != ALWAYS_HARMLESS and values[name] and values[name] != getattr(blank, name)
    ]:
        raise ValidationError(refusals)
    for name in unused:
        setattr(tournament, name, getattr(blank, name))
    return [f"{name} was ignored. It is for {use}." for name, use in unused.items()]
