"""house:greedy for Cheeky Monkey. It fixes the rating scale, so its play must never change."""

import json
import sys
from typing import Any

STACKING_ORDER = ["elephant", "seal", "giraffe", "zebra", "kangaroo", "warthog", "dingo", "monkey"]


def choose(view: dict[str, Any], legal: list[str]) -> str:
    if view["stopped"]:
        return f"stack {min(view['front'], key=STACKING_ORDER.index)}"
    if steals := [action for action in legal if action.startswith("steal")]:
        return min(steals)
    bag = view["bag"]
    busting_chips = sum(bag[animal] for animal in set(view["front"]))
    too_risky = 3 * busting_chips > sum(bag.values())
    return "stop" if too_risky or "draw" not in legal else "draw"


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "turn":
            print(json.dumps({"action": choose(message["view"], message["legal"])}), flush=True)


if __name__ == "__main__":
    main()
