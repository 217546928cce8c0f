"""A whole bot, for any game. Make it clever by changing `choose`."""

import json
import random
import sys
from typing import Any


def choose(view: dict[str, Any], legal: list[str]) -> str:
    """Return one of the legal actions. To write to your log: print(view, file=sys.stderr)"""
    return random.choice(legal)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["bot_seed"])
    elif message["type"] == "turn":
        action = choose(message["view"], message["legal"])
        print(json.dumps({"action": action}), flush=True)  # standard output is for replies only
