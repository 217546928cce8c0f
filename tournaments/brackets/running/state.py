"""A started tournament's rows, as the engine's pure functions want them."""

from collections.abc import Iterable

from engine import formats
from tournaments.brackets.models import Entrant, StoredTable, Tournament
from tournaments.submissions.models import Version


def seeded(tournament: Tournament) -> list[Entrant]:
    entrants = tournament.entrants.exclude(seed=None).select_related("bot__owner", "version")
    return list(entrants.defer("version__log", "version__reason").order_by("seed"))


def house_rivals(tournament: Tournament) -> list[Version]:
    versions = Version.objects.select_related("bot__owner").in_bulk(tournament.house_versions)
    return [versions[pk] for pk in tournament.house_versions]


def state_of(
    tournament: Tournament, entrants: list[Entrant], tables: Iterable[StoredTable]
) -> formats.Tournament:
    by_seed = list(enumerate(entrants, 1))
    return formats.Tournament(
        tournament.setup,
        len(entrants),
        tuple(table.read() for table in tables),
        withdrawn={seed: e.withdrawn_in for seed, e in by_seed if e.withdrawn_in},
        disqualified={seed: e.disqualified_in for seed, e in by_seed if e.disqualified_in},
        rules=formats.Rules(tournament.rules),
    )


def whole_state(tournament: Tournament) -> formats.Tournament:
    """The tournament as engine.formats takes it, with the held results too."""
    return state_of(tournament, seeded(tournament), tournament.tables.all())
