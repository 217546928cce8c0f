"""house:random plays any game by picking among the legal actions with equal chances."""

import json
import random
import sys


def choose(legal: list[str], generator: random.Random) -> str:
    return generator.choice(legal)


def main() -> None:
    generator = random.Random()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            generator.seed(message["bot_seed"])
        elif message["type"] == "turn":
            print(json.dumps({"action": choose(message["legal"], generator)}), flush=True)


if __name__ == "__main__":
    main()
