"""Getting a version ready on this worker, and deciding who is to blame if it does not build.

A failed build counts against a source only on a host that can build the language's starter. Any
other host leaves the job to the rest. A version that has passed its check plays with an earlier
build where that still runs, and is rejected only when no working host can build or run it.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from time import time

from django.db import transaction

from engine.building import BuildError, NotInstalledError
from engine.languages import Language, languages
from engine.programs import Program, ProgramError, starter
from engine.sandbox import HostError, SandboxError
from engine.sandbox.script import ScriptResult
from tournaments.jobs import hosts
from tournaments.jobs.leases import BetterElsewhereError
from tournaments.jobs.outages import is_outage
from tournaments.jobs.routing import Need, WorkingHosts
from tournaments.jobs.toolchains import builder, runnable
from tournaments.submissions.hooks import drop_version
from tournaments.submissions.models import (
    PASSED,
    STOPPED_BUILDING,
    BuildStore,
    Source,
    Version,
    VersionStatus,
)
from tournaments.submissions.rejections import tell_it_stopped_building
from tournaments.submissions.stored_builds import adopt_stored_build
from tournaments.submissions.uploads import activate_latest, lock_bots_of

logger = logging.getLogger(__name__)

RETRY_SECONDS = 300  # for which a host gets no job with a source that it failed to build


def playable(version: Version) -> Program:
    """The program that plays for a seated version.

    If it cannot play any more, one that forfeits.
    """
    if version.status != VersionStatus.REJECTED:
        with suppress(BuildError):  # once may be bad luck
            return built(version, _ready)
        try:
            return _ready(version)
        except BuildError as error:
            if _is_left_to_another_host(version):
                raise BetterElsewhereError(f"{version} does not build here.") from None
            _reject(version, error)
    return forfeiting("This version no longer builds, so it forfeits. Its page says why.")


def forfeiting(why: str) -> Program:
    """Takes the seat of a version that cannot play, so that the others can. `why` is its log."""
    program = Program({"main.py": f"raise SystemExit({why!r})".encode()}, "main.py")
    return builder().build(program)


def compiled(source: Source) -> Program:
    """Ready to run on this worker, which may have to build it first. Never in a transaction."""
    if not source.archive:
        return forfeiting("This version's source was deleted, so it forfeits.")
    return runnable(source.unpacked(), source.libraries, BuildStore(source))


def _compiled(version: Version) -> Program:
    return compiled(version.source)


def _ready(version: Version) -> Program:
    """The version's program with this host's own build, or failing that with a stored one."""
    try:
        return _compiled(version)
    except (NotInstalledError, SandboxError):
        raise
    except (BuildError, HostError):
        if program := adopt_stored_build(version):
            return program
        raise


def built(version: Version, build: Callable[[Version], Program] = _compiled) -> Program:
    """Build the version. It raises BuildError only on a host whose compiler works."""
    source, language = version.source, languages().get(version.language)
    if hosts.THIS_HOST.hex in _need(version).failed_on:
        raise BetterElsewhereError  # the message was sent before the failure
    try:
        program = build(version)
    except (NotInstalledError, SandboxError):
        raise
    except (BuildError, HostError) as error:
        if is_outage(error) or not language or not language.build or _compiler_works(language):
            raise
        _note_failure(source, compiler_works=False)
        raise BetterElsewhereError(f"{language.title} does not build here.") from None
    if hosts.THIS_HOST.hex in (source.build_failures or {}):
        _forget_failures(source)
    return program


class _NoStore:
    def get(self, key: str) -> None:
        return None

    def put(self, key: str, outcome: ScriptResult) -> None:
        pass


def _compiler_works(language: Language) -> bool:
    """Whether the language's starter builds here.

    True if it, or a library that it uses, is missing.
    """
    try:
        program = starter(language)
        if language.libraries_used(program.files) <= builder().require(language).libraries.keys():
            builder().build(program, _NoStore())
    except ProgramError:
        pass
    except (BuildError, HostError) as error:
        words = error.words if isinstance(error, BuildError) else ""
        logger.error("This host cannot build the %s starter. %s\n%s", language.title, error, words)
        return False
    return True


def _need(version: Version) -> Need:
    return Need.of(version.language, version.source.libraries, version.source.build_failures)


def _is_left_to_another_host(version: Version) -> bool:
    _note_failure(version.source, compiler_works=True)
    return any(map(_need(version).is_met_by, WorkingHosts().hosts))


@transaction.atomic
def _note_failure(source: Source, *, compiler_works: bool) -> None:
    """Note that this host failed to build the source.

    A broken host can give no verdict, so it lets those that could have the job again.
    """
    locked = Source.objects.select_for_update(no_key=True)
    source.refresh_from_db(fields=["build_failures"], from_queryset=locked)
    source.build_failures = {
        host: failure
        for host, failure in (source.build_failures or {}).items()
        if failure["until"] > time() and (compiler_works or not failure["compiler_works"])
    }
    failure = {"until": time() + RETRY_SECONDS, "compiler_works": compiler_works}
    source.build_failures[hosts.THIS_HOST.hex] = failure
    source.save(update_fields=["build_failures"])


def _forget_failures(source: Source) -> None:
    Source.objects.filter(pk=source.pk).update(build_failures=None)


def _reject(version: Version, error: BuildError) -> None:
    language = languages()[version.language]
    toolchain = f"{language.title} {builder().require(language).version}"
    with transaction.atomic():
        if lock_bots_of(version.bot.owner_id).is_deleted:
            return
        _forget_failures(version.source)  # any host can play its forfeits
        is_news = Version.objects.filter(pk=version.pk, status__in=PASSED).update(
            status=VersionStatus.REJECTED,
            reason=f"{STOPPED_BUILDING} with {toolchain}. {error}",
            log=error.words,
        )
        if is_news:
            tell_it_stopped_building(version)
        if version.bot.versions.filter(status__in=PASSED).exists():
            activate_latest(version.bot)
    if is_news:
        logger.warning("%s no longer builds with %s, and is rejected.", version, toolchain)
        drop_version(version)
