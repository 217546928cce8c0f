"""Two bots for the manual's small poker. One wins more hands, and the other more points."""

_BOT = """
import json, sys
for line in sys.stdin:
    turn = json.loads(line)
    if turn["type"] == "turn":
        gives_up = turn["view"]["card"] in {poor_cards}
        wanted = ("check", "fold") if gives_up else ("bet", "call")
        [action] = set(wanted) & set(turn["legal"])
        print(json.dumps(dict(action=action)), flush=True)
"""

BOLD = _BOT.format(poor_cards=[])
WISE = _BOT.format(poor_cards=["2", "3", "4", "5"])
