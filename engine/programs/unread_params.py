"""Finds parameters that a bot seems never to read, as happens when a name is misspelt.

It looks only at the bot's text, in any language, so what it finds is a warning and no more.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from .manifest import MANIFEST
from .program import Program, listed, quoted

LARGEST_SETTINGS = 100_000  # bytes; a larger file that is not source holds data, and no names
ANY_USE = re.compile(rb"param", re.I)
KIT_CALL = re.compile(rb"""\bparam\(\s*(?:["']([\w-]+)["']\s*,)?""")


def warnings_of_unread(program: Program, names: Iterable[str]) -> Iterator[str]:
    """A sentence for each of these parameters that the program does not seem to read."""
    code = b"\n".join(
        data
        for path, data in program.files.items()
        if PurePosixPath(path).name != MANIFEST
        and (program.definition.is_source(path) or len(data) <= LARGEST_SETTINGS)
    )
    for name in names:
        if reason := _why_unread(name, code):
            yield f"The parameter {quoted(name)} seems to do nothing. {reason}"


def _why_unread(name: str, code: bytes) -> str:
    if not ANY_USE.search(code):
        return "The code reads no parameters."
    called = {each.decode() for each in KIT_CALL.findall(code)}
    if called and "" not in called and not re.search(rb"""["']params["']""", code):
        return "" if name in called else f"The code reads only {listed(called)}."
    stem = re.sub(r"[_-]?[0-9]+$", "", name)  # the code may number its names in a loop
    is_named = re.search(rf"(?<![A-Za-z]){stem}(?![a-z])".encode(), code)
    return "" if is_named else "That name is nowhere in the code."
