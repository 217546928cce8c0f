"""A bot's parameters: what they may be, and how they are typed after its name."""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping

from .limits import MAX_PARAMS_BYTES, MAX_WHOLE_NUMBER
from .program import Params, ProgramError, Scalar, Value, quoted

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,400}")
NUMBER = re.compile(r"[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?|nan|inf|infinity)", re.I)
# A comma in quotes or in square brackets does not end an item.
ITEM = re.compile(r',((?:"(?:[^"\\]|\\.)*"|\[[^][]*\]|[^,])*)', re.DOTALL)
LONGEST_PATH = 4096


def split_bot(typed: str) -> tuple[str, str | None]:
    """Divide `mybot,risk=0.3` into the bot and the text of its parameters, if it has any.

    The longest path that exists is the bot, so a file's name may hold a comma.
    """
    commas = [found.start() for found in re.finditer(",", typed[:LONGEST_PATH])]
    if not commas or os.path.lexists(typed):
        return typed, None
    existing = (at for at in reversed(commas) if os.path.lexists(typed[:at]))
    before_a_name = (at for at in commas if re.match(rf", *{NAME.pattern} *=", typed[at:]))
    at = next(existing, None) or next(before_a_name, None)
    return (typed[:at], typed[at + 1 :]) if at else (typed, None)


def read_params(text: str | None) -> dict[str, Value]:
    """Read `risk=0.3,depth=2`, or raise ProgramError."""
    if text is None:
        return {}
    if len(text) > 2 * MAX_PARAMS_BYTES:
        raise _too_long()
    pairs = []
    for item in items_of(text):
        name, equals, value = map(str.strip, item.partition("="))
        if not equals:
            hint = " Write a decimal with a point, as in 0.3." if name.isdigit() else ""
            raise ProgramError(
                f"After a comma comes NAME=VALUE, such as risk=0.3, but here is {quoted(item)}."
                + hint
            )
        pairs.append((name, read_value(name, value)))
    return checked(_each_once(pairs))


def read_json(text: str) -> dict[str, Value]:
    """Read parameters from a JSON object, or raise ProgramError."""
    if len(text) > 6 * MAX_PARAMS_BYTES:  # an escape takes up to six characters
        raise _too_long()
    try:
        params = json.loads(text, object_pairs_hook=_each_once)
    except ProgramError:
        raise
    except (ValueError, RecursionError):
        params = None
    if not isinstance(params, dict):
        raise ProgramError('The parameters must be a JSON object, such as {"risk": 0.3}.')
    return checked(params)


def _each_once(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    params = {}
    for name, value in pairs:
        if name in params:
            raise ProgramError(f"The parameter {quoted(name)} is given twice.")
        params[name] = value
    return params


def items_of(text: str) -> list[str]:
    """The parts of a text between its commas."""
    return [item.strip() for item in ITEM.findall(f",{text}")]


def read_value(name: str, text: str) -> Value:
    """A number, true or false, a list in square brackets, or else text. It is not yet checked."""
    if text.startswith("[") and text.endswith("]"):
        inside = text[1:-1].strip()
        return [_scalar(name, item) for item in items_of(inside)] if inside else []
    return _scalar(name, text)


def _scalar(name: str, text: str) -> Scalar:
    if not text:
        raise ProgramError(f'The parameter {quoted(name)} has no value. For no text, write "".')
    if WHOLE_NUMBER.fullmatch(text):
        return int(text)
    if NUMBER.fullmatch(text):
        return float(text)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text.startswith("["):
        raise ProgramError(f"The list {quoted(name)} must end in ], and hold no other list.")
    try:
        return str(json.loads(text)) if text.startswith('"') else text
    except ValueError:
        raise ProgramError(f"The quotes of the parameter {quoted(name)} do not match.") from None


def written(value: Value) -> str:
    """A value as it would be typed."""
    if isinstance(value, str) and NAME.fullmatch(value) and _scalar("", value) == value:
        return value
    return as_json(value)


def as_json(value: Value | Params) -> str:
    """One spelling for equal values. Unlike `==`, it tells 1, 1.0 and true apart."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def checked(params: Mapping[str, object]) -> dict[str, Value]:
    """The parameters in order of name, if a bot in any language can read them as they are."""
    result: dict[str, Value] = {}
    for name, value in sorted(params.items()):
        if not NAME.fullmatch(name):
            raise ProgramError(
                f"{quoted(name)} cannot name a parameter. Use English letters, digits, _ and -, "
                "and start with a letter."
            )
        is_list = isinstance(value, list)
        items = [_checked(name, item) for item in (value if isinstance(value, list) else [value])]
        result[name] = items if is_list else items[0]
    if len(as_json(result).encode()) > MAX_PARAMS_BYTES:
        raise _too_long()
    return result


def _checked(name: str, value: object) -> Scalar:
    if isinstance(value, float) and not math.isfinite(value):
        problem = f"is {value}, which JSON cannot carry. Give an ordinary number"
    elif isinstance(value, int) and abs(value) > MAX_WHOLE_NUMBER:
        problem = f"is beyond {MAX_WHOLE_NUMBER:,}, where some languages lose digits"
    elif isinstance(value, str) and not value.isprintable():
        problem = "holds a character that cannot be printed"
    elif isinstance(value, Scalar):
        return value
    else:
        problem = "must be a number, text, true or false, or a plain list of those"
    raise ProgramError(f"The parameter {quoted(name)} {problem}.")


def _too_long() -> ProgramError:
    return ProgramError(
        f"The parameters are over the limit of {MAX_PARAMS_BYTES:,} bytes. "
        "Keep large data in a file beside the code."
    )
