"""house:greedy for Hungry Monkey. It fixes the rating scale, so its play must never change."""

import json
import sys
from typing import Any

PLAYING_ORDER = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "M", "1"]


def choose(view: dict[str, Any], legal: list[str]) -> str:
    if "skip" in legal:
        return "skip"
    for card in PLAYING_ORDER:
        if f"play {card}" in legal:
            copies = 1 if card == "M" else view["hand"].count(card)
            return "play" + f" {card}" * copies
    if "flip" in legal:
        return "flip"
    return min(legal)  # the lowest slot to reveal, or else "take"


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "turn":
            print(json.dumps({"action": choose(message["view"], message["legal"])}), flush=True)


if __name__ == "__main__":
    main()
