"""What a seat is told about a game of Hungry Monkey."""

from typing import Literal, NotRequired, TypedDict

UNKNOWN = "?"

Effect = Literal["sparrow", "snake"]
Row = list[str | None]  # four slots; None where the card is gone


class HungryMonkeyView(TypedDict):
    seat: int
    turns: int
    hand: list[str]
    pile: list[str]
    top: str | None
    discards: list[str]
    draw_pile: int
    hand_sizes: list[int]
    rows: list[Row]
    out: list[int]
    effect: Effect | None


class HungryMonkeyEvent(TypedDict):
    seat: int
    action: str
    card: NotRequired[str]
    took: NotRequired[list[str]]
    cleared: NotRequired[bool]


def as_seen_by_rivals(event: HungryMonkeyEvent) -> HungryMonkeyEvent:
    action = event["action"]
    if action.startswith("swap"):
        return {"seat": event["seat"], "action": f"swap {UNKNOWN} {action.split()[2]}"}
    if action.startswith("peek"):
        return {"seat": event["seat"], "action": action}
    return event
