"""bot.toml, in which an author may state the entry, the language and parameters."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from engine.languages import Language, find_language, languages

from .limits import MAX_MANIFEST_BYTES
from .members import check_clashes, clean_path, unwrapped
from .params import as_json, checked
from .program import Params, Program, ProgramError, listed, quoted

MANIFEST = "bot.toml"
NAMING = ("entry", "language")


def read_manifest(files: Mapping[str, bytes]) -> tuple[str | None, Language | None]:
    """The entry and the language, as far as they are given."""
    settings = _settings(files)
    entry, language = settings.get("entry"), settings.get("language")
    return (
        None if entry is None else _entry(entry, files),
        None if language is None else _language(str(language)),
    )


def params_of(program: Program) -> Params:
    """The parameters that the program is given: its bot.toml's, and its overrides."""
    fixed = _settings(unwrapped(program.files)[1])["params"]
    return checked(fixed | dict(program.overrides))


def with_fixed_params(program: Program, overrides: Params) -> Program:
    """The program with these parameters written into its bot.toml, so that they are stored."""
    params = params_of(replace(program, overrides=overrides))
    if as_json(params) == as_json(params_of(program)):
        return program
    package, inside = unwrapped(program.files)
    settings = _settings(inside)
    # These values are spelled the same in TOML as in JSON.
    lines = [f"{key} = {as_json(settings[key])}" for key in NAMING if key in settings]
    lines += ["[params]", *(f"{name} = {as_json(value)}" for name, value in params.items()), ""]
    path = str(PurePosixPath(package, MANIFEST))
    files = {**program.files, path: "\n".join(lines).encode()}
    check_clashes(list(files))
    _settings({**inside, MANIFEST: files[path]})  # refuse now what a match could not read
    return replace(program, files=files)


def _settings(files: Mapping[str, bytes]) -> dict[str, Any]:
    manifest = files.get(MANIFEST, b"")
    if len(manifest) > MAX_MANIFEST_BYTES:
        raise ProgramError(f"{MANIFEST} is over the limit of {MAX_MANIFEST_BYTES} bytes.")
    try:
        settings = tomllib.loads(manifest.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ProgramError(f"{MANIFEST} is not valid TOML in UTF-8: {error}.") from error
    if unknown := settings.keys() - {*NAMING, "params"}:
        raise ProgramError(
            f"{MANIFEST} sets {listed(unknown)}, but its only settings are entry, language and "
            "params. Parameters go below a line that says [params]."
        )
    return settings | {"params": _params(settings.get("params", {}), files)}


def _params(params: object, files: Mapping[str, bytes]) -> Params:
    if not isinstance(params, dict):
        raise ProgramError(f"In {MANIFEST}, parameters go below a line that says [params].")
    entry, language = params.get("entry"), params.get("language")
    if (isinstance(entry, str) and entry in files) or find_language(str(language)):
        raise ProgramError(
            f"No parameter can set the entry or language. In {MANIFEST}, "
            "they must come above [params]."
        )
    try:
        return checked(params)
    except ProgramError as error:
        raise ProgramError(f"{MANIFEST}: {error}") from None


def _entry(entry: object, files: Mapping[str, bytes]) -> str:
    if not isinstance(entry, str):
        raise ProgramError(f'The entry in {MANIFEST} must be a path in quotes: entry = "main.py".')
    path = clean_path(entry)
    if path not in files:
        name = PurePosixPath(path).name.casefold()
        alike = [each for each in files if PurePosixPath(each).name.casefold() == name]
        problem = "it is not there, or is among the hidden and built files that are left out"
        if alike:
            problem = f"that file is at {listed(alike)}"
        raise ProgramError(f"{MANIFEST} names the entry {quoted(entry)}, but {problem}.")
    return path


def _language(name: str) -> Language:
    if language := find_language(name):
        return language
    choices = ", ".join(languages())
    raise ProgramError(f"{MANIFEST} names the language {quoted(name)}. Choose from: {choices}.")
