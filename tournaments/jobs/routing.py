"""Which hosts can run a job, and so where its message goes.

A lane is a list in Redis. Each queue has a common lane, which all hosts read, and a lane for each
host. A job that only some hosts can run goes into the lane of each of those, and the first to be
free claims it. One that no host can run gets no message until one can.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from time import time
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import IntegerField, QuerySet, Value

from tournaments.games.models import KnownGame, OfAnEdition
from tournaments.jobs.models import Host


class Need(NamedTuple):
    language: str
    libraries: frozenset[str] | None  # unknown until its check has passed
    failed_on: frozenset[str]  # the keys of the hosts that have just failed to build it
    memory_mb: int = 0  # that the whole job is known to need

    @classmethod
    def of(
        cls, language: str, libraries: Iterable[str] | None, failures: dict[str, Any] | None
    ) -> "Need":
        failed_on = frozenset(key for key, one in (failures or {}).items() if one["until"] > time())
        return cls(language, None if libraries is None else frozenset(libraries), failed_on)

    def __str__(self) -> str:
        if self.failed_on:
            return f"a {self.language} compiler that works (the hosts' logs say what failed)"
        memory = [f"{self.memory_mb:,} MB of memory"] if self.memory_mb else []
        extras = " and ".join([*sorted(self.libraries or ()), *memory])
        return f"{self.language} with {extras}" if extras else self.language

    def is_met_by(self, host: Host) -> bool:
        if host.key.hex in self.failed_on or host.bot_memory_mb < self.memory_mb:
            return False
        return host.has(self.language) and host.libraries(self.language) >= (
            self.libraries or frozenset()
        )


class RulesNeed(NamedTuple):
    """The rules of a game, which a host must have exactly as the server does."""

    game: str
    title: str
    digest: str | None  # None if the server itself no longer has them

    @classmethod
    def of(cls, known: KnownGame, edition: int | None = None) -> "RulesNeed":
        return cls(
            known.slug, known.title, None if known.why_unavailable(edition) else known.digest
        )

    def __str__(self) -> str:
        if self.digest is None:
            return f"rules of {self.title} that the server no longer has"
        return f"the server's rules of {self.title}"

    def is_met_by(self, host: Host) -> bool:
        return self.digest is not None and host.games.get(self.game) == self.digest


AnyNeed = Need | RulesNeed


def needs_of(jobs: QuerySet[Any]) -> defaultdict[int, frozenset[AnyNeed]]:
    """By job."""
    needs = defaultdict[int, frozenset[AnyNeed]](frozenset)
    path, names_edition = jobs.model.VERSIONS, issubclass(jobs.model, OfAnEdition)
    if not (path or names_edition):
        return needs
    known = KnownGame.objects.in_bulk()
    if not path:  # it runs no bot, and needs only the rules
        for job_id, game, number in jobs.order_by().values_list("pk", "game", "game_edition"):
            if game in known:
                needs[job_id] |= {RulesNeed.of(known[game], number)}
        return needs
    edition = "game_edition" if names_edition else Value(None, IntegerField())
    facts = ["bot__game", "language", "source__libraries", "source__build_failures"]
    columns = ["pk", "memory_needed_mb", edition, *(f"{path}__{fact}" for fact in facts)]
    for job_id, memory_mb, number, game, language, *source in jobs.order_by().values_list(*columns):
        if language:
            needs[job_id] |= {Need.of(language, *source)._replace(memory_mb=memory_mb or 0)}
        if game in known:
            needs[job_id] |= {RulesNeed.of(known[game], number)}
    return needs


def own_lane(queue: str, host_key: UUID) -> str:
    return f"{queue}.{host_key.hex}"


class WorkingHosts:
    """The hosts that are working now."""

    def __init__(self) -> None:
        self.hosts = list(Host.objects.working())

    @property
    def matches_at_once(self) -> int:
        return sum(host.matches_at_once for host in self.hosts)

    def can_run(self, needs: Collection[AnyNeed]) -> bool:
        """While no host is reporting, nothing is known to be missing."""
        return not self.hosts or bool(self._able(needs))

    def stranded(self, jobs: QuerySet[Any]) -> dict[int, frozenset[AnyNeed]]:
        """The needs of those that no host can run, by job."""
        needs = needs_of(jobs)
        unmet = {kind for kind in set(needs.values()) if not self.can_run(kind)}
        return {job_id: kind for job_id, kind in needs.items() if kind in unmet}

    def lanes(self, queue: str, needs: Collection[AnyNeed]) -> list[str]:
        hosts = self._able(needs)
        for need in needs:
            if isinstance(need, Need) and need.libraries is None:  # it may want any of them
                hosts = _best_equipped(hosts, need.language)
        if len(hosts) == len(self.hosts):
            return [str(queue)]
        return [own_lane(queue, host.key) for host in hosts]

    def _able(self, needs: Collection[AnyNeed]) -> list[Host]:
        return [host for host in self.hosts if all(need.is_met_by(host) for need in needs)]


def _best_equipped(hosts: list[Host], language: str) -> list[Host]:
    kits = {host.libraries(language) for host in hosts}
    return [host for host in hosts if not any(kit > host.libraries(language) for kit in kits)]
