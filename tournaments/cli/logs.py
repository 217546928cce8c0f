"""`arena logs`."""

import json
from typing import Any

import typer

from tournaments.cli.matches import Game, MatchOrBot, WithFaults, find_match
from tournaments.cli.terminal import AsJson, InSpace, printable


def logs(
    match: MatchOrBot,
    game: Game = "",
    faults: WithFaults = False,
    space: InSpace = "",
    as_json: AsJson = False,
) -> None:
    """Show what your bot wrote to its log in a match, and explain its faults."""
    from tournaments.cli.client import Client

    client = Client.configured(space)
    client.require_token()
    found = find_match(client, match, game, faults)
    own_logs = client.get(f"matches/{found['id']}/logs")
    if as_json:
        typer.echo(json.dumps({"match": found["id"], "logs": own_logs}))
        return
    bots = ", ".join(f"{seat['bot']} v{seat['version']}" for seat in found["seats"])
    lines = [
        f"Match {found['id']}{' (void)' * found.get('void', False)}: {bots}",
        client.url + found["page"],
    ]
    for log in own_logs:
        lines += _in_words(log)
    if not own_logs:
        lines += ["", "No bot of yours has a log or a fault on record in this match."]
    typer.echo(printable("\n".join(lines)))


def _in_words(log: dict[str, Any]) -> list[str]:
    """A log as text. The faults come last, so that a long log leaves them in sight."""
    lines = []
    if log["text"]:
        lines += ["", f"{log['bot']}: log", *(f"  | {line}" for line in log["text"].splitlines())]
    places: dict[tuple[str, str], list[str]] = {}
    for fault in log["faults"]:
        place = f"leg {fault['leg'] + 1} deal {fault['deal'] + 1}"
        places.setdefault((fault["kind"], fault["explanation"]), []).append(place)
    for (kind, explanation), where in places.items():
        lines += ["", f"{log['bot']}: {kind} in {', '.join(where)}", f"  {explanation}"]
    return lines
