"""What a machine really has of a language, found by running the definition's probes."""

import hashlib
import platform
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from engine.languages import Language
from engine.languages.language import ONE_THREAD
from engine.sandbox import HostError
from engine.sandbox.filesystem import matching
from engine.sandbox.script import Script, ScriptError, ScriptRunner

LONGEST_VERSION = 40
# These change whenever a package is installed, upgraded or removed.
SIGNS_OF_CHANGE = ["/usr/bin", "/var/lib/dpkg/status"]


class NotInstalledError(HostError):
    """This machine lacks a language or a library, which another may have."""


@dataclass(frozen=True)
class Toolchain:
    version: str
    libraries: dict[str, str]  # the version of each that is there
    fingerprint: str  # the same only where the same build will work


def install_line(packages: Iterable[str]) -> str:
    return f"sudo apt-get install --no-install-recommends {' '.join(dict.fromkeys(packages))}"


def script_in(language: Language, text: str, **environment: str) -> Script:
    """A script that sees the language's tools."""
    build = language.build
    return Script(
        text,
        environment=ONE_THREAD | environment,
        compiler=build.compiler if build else "",
        binds=[*language.run.binds, *(build.binds if build else ())],
    )


def last_change(language: Language) -> int:
    paths = matching([*SIGNS_OF_CHANGE, *script_in(language, "").binds])
    return max((path.lstat().st_mtime_ns for path in paths), default=0)


def probe(language: Language, runner: ScriptRunner) -> Toolchain | None:
    def ask(text: str) -> str:
        """The last line that a probe prints, or nothing if it fails."""
        try:
            words = runner.run(script_in(language, f"exec 2>/dev/null\n{text}")).words
        except ScriptError:
            return ""
        return words.strip().rpartition("\n")[2][:LONGEST_VERSION]

    if not (version := ask(language.version)):
        return None
    libraries = {each.name: found for each in language.libraries if (found := ask(each.version))}
    machine = [platform.system(), platform.machine(), platform.libc_ver(), type(runner).__name__]
    recipe = [language.slug, language.build, language.tests, language.tooling]
    facts = msgspec.json.encode([machine, recipe, version, libraries])
    return Toolchain(version, libraries, hashlib.sha256(facts).hexdigest()[:32])
