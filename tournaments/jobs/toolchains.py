"""Which languages the workers have, and getting a program ready on this one."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from django.conf import settings

from arena_game import GAMES
from engine.building import Builder, FolderStore, NotInstalledError, Store
from engine.languages import languages
from engine.programs import Program
from tournaments.jobs import hosts
from tournaments.jobs.leases import BetterElsewhereError
from tournaments.jobs.models import Host
from tournaments.jobs.sandbox import sandbox


@dataclass(frozen=True)
class Offer:
    """A language as the workers have it. Each list has more than one item if they differ."""

    slug: str
    title: str
    versions: list[str]  # none if it is missing
    libraries: list[str]  # as "numpy 1.24.2"


@cache
def builder() -> Builder:
    return Builder(sandbox(), FolderStore(settings.DATA_FOLDER.path / "cache"))


def report_languages() -> None:
    """Report them with the games, since a host counts as working once it has languages."""
    found = {
        slug: {"version": toolchain.version, "libraries": toolchain.libraries}
        for slug, language in languages().items()
        if (toolchain := builder().toolchain(language))
    }
    hosts.report(languages=found, games={slug: game.digest for slug, game in GAMES.items()})


def offers() -> list[Offer]:
    """One for each language, or none while no worker is reporting."""
    reports = [host.languages for host in Host.objects.working()]
    offered = []
    for slug, language in languages().items() if reports else ():
        found = [report[slug] for report in reports if slug in report]
        versions = {each["version"] for each in found}
        libraries = {" ".join(pair) for each in found for pair in each["libraries"].items()}
        offered.append(Offer(slug, language.title, sorted(versions), sorted(libraries)))
    return offered


def runnable(program: Program, needs: Collection[str] | None, store: Store) -> Program:
    """The program with a build for this machine, which must have the libraries that it `needs`.

    Until those are known, it is left to any worker that has more of those that it names.
    """
    slug = program.language
    language = languages().get(slug)
    toolchain = language and builder().toolchain(language)
    if not language or not toolchain:
        if any(libraries >= set(needs or ()) for libraries in _elsewhere(slug)):
            raise BetterElsewhereError
        raise NotInstalledError(f"No worker has {slug}. `arena doctor` says how to install it.")

    wanted = builder().libraries_used(program) if needs is None else set(needs)
    if lacking := wanted - toolchain.libraries.keys():
        if any(libraries & wanted > wanted - lacking for libraries in _elsewhere(slug)):
            raise BetterElsewhereError
        if needs is not None:
            raise NotInstalledError(f"No worker has {', '.join(sorted(lacking))} any more.")
    return builder().build(program, store)


def _elsewhere(language: str) -> list[frozenset[str]]:
    """The libraries of each other host that has the language."""
    others = Host.objects.working().exclude(key=hosts.THIS_HOST)
    return [host.libraries(language) for host in others if host.has(language)]
