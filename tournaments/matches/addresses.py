"""Links into a match's replays. Deals, legs and actions count from 0, as in records."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse


def move_address(match_id: int, deal: int, leg: int, at: int) -> str:
    """The address of the position just after the action with index `at`."""
    return reverse("replay", args=[match_id, deal, leg]) + move_fragment(at)


def move_fragment(at: int) -> str:
    """The end of that address, in any page that has the viewer."""
    return f"#move={at + 1}"


def fault_address(match_id: int, fault: Mapping[str, Any]) -> str:
    """The address of the move of one of `SeatLog.faults`."""
    return move_address(match_id, fault["deal"], fault["leg"], fault["at"])
