"""Says how a board differs from the one before, so that a long game's frames stay small.

The viewer's changes.js is the other half.
"""

from collections.abc import Iterable

SHORT_LIST = 6  # one of up to this many plain values is smaller when sent whole


def changes(before: object, after: object) -> object:
    """A dict of the changes to each part that differs, or a list that holds the new value whole."""
    parts: Iterable[tuple[object, object, object]]
    if isinstance(before, dict) and isinstance(after, dict) and list(before) == list(after):
        parts = zip(after, before.values(), after.values(), strict=True)
    elif isinstance(before, list) and isinstance(after, list) and _line_up(before, after):
        parts = zip(range(len(after)), before, after, strict=True)
    else:
        return [after]
    return {key: changes(old, new) for key, old, new in parts if old != new}


def _line_up(before: list[object], after: list[object]) -> bool:
    is_short = len(after) <= SHORT_LIST and not (after and isinstance(after[0], dict | list))
    return len(before) == len(after) and not is_short
