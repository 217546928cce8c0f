"""Makes programs ready to run on this machine."""

import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from engine.languages import Language
from engine.programs import Build, Program
from engine.sandbox import HostError
from engine.sandbox.script import Script, ScriptError, ScriptLimits, ScriptResult, ScriptRunner

from .layouts import NO_GUESSES, layout_of
from .stores import Store
from .toolchains import NotInstalledError, Toolchain, install_line, last_change, probe, script_in

PREPARE_LIMITS = ScriptLimits(cpu_seconds=300, memory_mb=2048)


class BuildError(Exception):
    """The source does not build. The message and the compiler's output are for its author alone."""

    def __init__(self, explanation: str, words: str) -> None:
        super().__init__(explanation, words)
        self.explanation = explanation
        self.words = words  # the compiler's output

    def __str__(self) -> str:
        return self.explanation


class Builder:
    """Builds programs on this machine.

    `cache` keeps this machine's own builds. `announce` is called as each slow step starts.
    """

    def __init__(
        self, runner: ScriptRunner, cache: Store, announce: Callable[[str], None] = lambda _: None
    ) -> None:
        self._runner = runner
        self._cache = cache
        self._announce = announce
        self._probed: dict[str, tuple[object, Toolchain | None]] = {}

    def toolchain(self, language: Language) -> Toolchain | None:
        """What this machine has of the language. It is probed again after any installation."""
        state = (language, last_change(language))
        probed_state, toolchain = self._probed.get(language.slug, (None, None))
        if not toolchain or probed_state != state:
            if toolchain := probe(language, self._runner):
                added = self._runner.packages.versions(language.slug)
                toolchain = replace(toolchain, libraries=toolchain.libraries | added)
            self._probed[language.slug] = (state, toolchain)
        return toolchain

    def libraries_used(self, program: Program) -> set[str]:
        """Those that its source names, of its language's own and of the added packages."""
        own = program.definition.libraries_used(program.files)
        return own | self._runner.packages.used_by(program)

    def require(self, language: Language) -> Toolchain:
        if toolchain := self.toolchain(language):
            return toolchain
        packages = [*language.packages, *(library.package for library in language.libraries)]
        cure = f"Install it with: {install_line(packages)}"
        if not shutil.which("apt-get"):
            tool = language.build.compiler if language.build else language.run.command[0]
            cure = f"Install it so that {tool} is on the PATH."
        raise NotInstalledError(f"{language.title} is not installed here. {cure}")

    def build(self, program: Program, store: Store | None = None) -> Program:
        """The program with its build, from the store if it is there. Raises BuildError."""
        toolchain = self.require(program.definition)
        outcome = ScriptResult("", {})
        if program.definition.build:
            key = self.key(program)
            outcome = _once(store or self._cache, key, lambda: self._compile(program, toolchain))
        return self.with_build(program, outcome)

    def key(self, program: Program) -> str:
        """The key under which a store keeps the program's build for this machine."""
        return f"{self.require(program.definition).fingerprint}-{program.digest}"

    def with_build(self, program: Program, outcome: ScriptResult) -> Program:
        libraries = list(self.require(program.definition).libraries)
        return replace(program, build=Build(outcome.products, outcome.words, libraries))

    def _compile(self, program: Program, toolchain: Toolchain) -> ScriptResult:
        """Compile the program, in up to three ways.

        Which files are tests, header folders or crates is a guess, and may be wrong.
        """
        language = program.definition
        tests = set(filter(language.is_test, filter(language.is_source, program.files)))
        tests.discard(program.entry)
        files = {path: data for path, data in program.files.items() if path not in tests}
        whole = self._script(program, toolchain)
        without_tests = [self._script(replace(program, files=files), toolchain)] if tests else []
        plain = replace(whole, environment={**whole.environment, **NO_GUESSES})
        self._announce(f"Building {program.entry}")
        errors = []
        for script in (whole, *without_tests):
            try:
                return self._runner.run(script)
            except ScriptError as error:
                errors.append(error)
        # With the same files, a build that broke a limit would only break it again.
        if plain != whole and not any(each.broke_a_limit for each in errors):
            with suppress(ScriptError):
                return self._runner.run(plain)
        raise _build_error(program, toolchain, tests, whole=errors[0], without_tests=errors[-1])

    def _script(self, program: Program, toolchain: Toolchain) -> Script:
        language = program.definition
        assert language.build
        used = language.libraries_used(program.files) & toolchain.libraries.keys()
        prepared = {}
        if used and language.build.prepare:
            key = f"{toolchain.fingerprint}-libraries"
            prepared = _once(self._cache, key, lambda: self._prepare(language, toolchain)).products
        others = sorted(set(filter(language.is_source, program.files)) - {program.entry})
        environment = {"ENTRY": f"./{program.entry}", "LIBRARIES": " ".join(sorted(used))}
        return replace(
            script_in(language, language.build.script, **environment, **layout_of(program)),
            # With the dot, no file's name can pass for an option.
            arguments=[f"./{path}" for path in others if not language.is_tooling(path)],
            files=program.files,
            prepared=prepared,
        )

    def _prepare(self, language: Language, toolchain: Toolchain) -> ScriptResult:
        assert language.build
        script = replace(
            script_in(language, language.build.prepare, LIBRARIES=" ".join(toolchain.libraries)),
            limits=PREPARE_LIMITS,
        )
        self._announce(f"Compiling the libraries for {language.title}, this once")
        try:
            return self._runner.run(script)
        except ScriptError as error:
            raise HostError(
                f"The build of the libraries for {language.title} {error.problem}.\n{error.words}"
            ) from None


def _build_error(
    program: Program,
    toolchain: Toolchain,
    tests: Collection[str],
    *,
    whole: ScriptError,
    without_tests: ScriptError,
) -> BuildError:
    """The error for a failed build, including any mistake in a test file.

    The bot may need a file that is only named like a test.
    """
    is_test_missed = any(PurePosixPath(path).stem in without_tests.words for path in tests)
    error = whole if is_test_missed else without_tests
    words = error.words
    if not is_test_missed and any(path in whole.words for path in tests):
        words += f"\nThat was without the files that look like tests. With them:\n{whole.words}"
    advice = program.advice(error.words, list(toolchain.libraries))
    return BuildError(f"The build {error.problem}. {advice}".strip(), words)


def _once(store: Store, key: str, make: Callable[[], ScriptResult]) -> ScriptResult:
    outcome = store.get(key)
    if outcome is None:
        outcome = make()
        store.put(key, outcome)
    return outcome
