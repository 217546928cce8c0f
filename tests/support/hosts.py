"""Hosts, and bots in other languages, for tests in which nothing is played."""

from tournaments.jobs.models import Host
from tournaments.submissions.models import Source, Version


def a_host(matches_at_once=1, **libraries_by_language):
    languages = {
        slug: {"version": "1", "libraries": dict.fromkeys(libraries, "1")}
        for slug, libraries in libraries_by_language.items()
    }
    return Host.objects.create(name="host", matches_at_once=matches_at_once, languages=languages)


def rewritten(version, language, libraries=()):
    Version.objects.filter(pk=version.pk).update(language=language)
    Source.objects.filter(versions=version).update(libraries=list(libraries))
    return version
