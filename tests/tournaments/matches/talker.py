"""A bot that has a note and a line of log for every move, both full of markup."""

MARKUP = '</script><img src=x onerror="alert(1)">'
TALKER = f"""
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn":
        print('logged {MARKUP}', file=sys.stderr, flush=True)
        action = message["legal"][-1]
        print(json.dumps({{"action": action, "note": 'noted {MARKUP}' + action}}), flush=True)
"""
