"""Finds the lines of a game's own code that a flaw comes from."""

import ast
import linecache
import os
import random
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import FrameType, ModuleType
from typing import Any

from arena_game import GameError

Place = tuple[str, int]  # a file and a line in it

SHOWN_PLACES = 4
CLOCKS_AND_NOISE = (os.urandom, os.getpid, id, time.time, time.time_ns, time.perf_counter)


def quote(places: Iterable[Place]) -> str:
    """As a traceback does, so that an editor can jump to them."""
    return "\n".join(
        f'File "{file}", line {line}\n  {linecache.getline(file, line).strip()}'
        for file, line in list(dict.fromkeys(places))[-SHOWN_PLACES:]
    )


def own_places(frame: FrameType | None) -> list[Place]:
    """The game's own lines in a stack, the innermost last."""
    stack = traceback.walk_stack(frame) if frame else ()
    return [(each.f_code.co_filename, line) for each, line in stack if _is_own(each)][::-1]


def traceback_of(error: BaseException) -> str:
    """The traceback from its first line in the game's own code. Empty if it has none."""
    if isinstance(error, GameError) and error.__cause__:
        if error.__cause__ is error:  # it was wrapped twice, and only its text has the first cause
            return str(error).partition("\n")[2]
        error = error.__cause__
    trace = error.__traceback__
    while trace and not _is_own(trace.tb_frame):
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(error), error, trace)).rstrip() if trace else ""


def returning_line(call: Callable[[], object]) -> str:
    """The line of the game's code that gives this call its answer."""
    places: list[Place] = []

    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and _is_own(frame):
            places.append((frame.f_code.co_filename, frame.f_lineno))

    _profile(call, watch)
    return quote(places[-1:])


def unseeded_lines(call: Callable[[], object]) -> str:
    """The lines of the game's code that, in this call, use chance of their own or the clock."""
    places: list[Place] = []
    shared_generator = random.random.__self__  # type: ignore[attr-defined]

    def watch(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call":
            found = getattr(function, "__self__", None) is shared_generator or (
                function in CLOCKS_AND_NOISE and frame.f_globals["__name__"] != "copy"
            )
        else:
            is_seeding = event == "call" and frame.f_code is random.Random.seed.__code__
            found = is_seeding and frame.f_locals["a"] is None
        if found:
            places.extend(own_places(frame)[-1:])

    _profile(call, watch)
    return quote(places)


def shared_values(package: str) -> dict[tuple[str, str], str]:
    """What the game's modules, classes and default arguments hold, by file and name."""
    values = {}
    for module in _modules(package):
        own = [each for each in vars(module).values() if _is_from(each, module)]
        for holder in (module, *own):
            for name, value in list(vars(holder).items()):
                held = getattr(value, "__defaults__", value)
                if not name.startswith("__") or held is not value:
                    values[str(module.__file__), name] = repr(held)
    return values


def changed_lines(package: str, before: dict[tuple[str, str], str]) -> str:
    """The lines that define the shared values which have changed."""
    changed = {key for key, now in shared_values(package).items() if before.get(key, now) != now}
    places: dict[tuple[str, str], Place] = {}
    for file, node in _nodes(package):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name):
                if (file, name) in changed:
                    places.setdefault((file, name), (file, node.lineno))
    return quote(places.values())


def set_lines(package: str) -> str:
    """The lines that make a set, or that hash something."""
    places = []
    for file, node in _nodes(package):
        match node:
            case ast.Set() | ast.SetComp() | ast.Call(ast.Name("set" | "frozenset" | "hash")):
                places.append((file, node.lineno))
    return quote(sorted(places))


def defining_lines(package: str, *names: str) -> str:
    """The first lines of the functions with these names."""
    return quote(
        (file, node.lineno)
        for file, node in _nodes(package)
        if isinstance(node, ast.FunctionDef) and node.name in names
    )


def _profile(call: Callable[[], object], watch: Callable[[FrameType, str, Any], None]) -> None:
    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        with suppress(Exception):  # the flaw is already known
            call()
    finally:
        sys.setprofile(previous)


def _is_own(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("arena_games.")


def _is_from(value: object, module: ModuleType) -> bool:
    return isinstance(value, type) and value.__module__ == module.__name__


def _modules(package: str) -> list[ModuleType]:
    """The modules of the game's rules."""
    return [
        module
        for name, module in list(sys.modules.items())
        if f"{name}.".startswith(f"{package}.rules.") and module.__file__
    ]


def _nodes(package: str) -> Iterator[tuple[str, ast.AST]]:
    for file in (str(module.__file__) for module in _modules(package)):
        yield from ((file, node) for node in ast.walk(ast.parse("".join(linecache.getlines(file)))))
