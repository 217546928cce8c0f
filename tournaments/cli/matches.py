"""`arena matches` and `arena records`."""

from __future__ import annotations

import json
import re
import tempfile
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tournaments.cli.terminal import AsJson, InSpace, printable, refuse

if TYPE_CHECKING:
    from tournaments.cli.client import Client

MatchOrBot = Annotated[
    str, typer.Argument(metavar="MATCH", help="A match's number, or a bot for its latest match.")
]
Game = Annotated[str, typer.Option(help="Only this game.", show_default=False)]
WithFaults = Annotated[
    bool, typer.Option("--faults", help="Only matches in which the bot had a fault.")
]


def matches(
    bot: Annotated[
        str,
        typer.Argument(
            help="A bot of yours, OWNER/NAME or house:NAME.", show_default="all of yours"
        ),
    ] = "",
    game: Game = "",
    ladder: Annotated[str, typer.Option(help="Only this ladder.", show_default=False)] = "",
    faults: WithFaults = False,
    everyone: Annotated[bool, typer.Option("--all", help="Everyone's bots.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=200, help="How many to list.")] = 10,
    before: Annotated[int | None, typer.Option(min=1, help="Only lower numbers.")] = None,
    space: InSpace = "",
    as_json: AsJson = False,
) -> None:
    """List finished matches, newest first."""
    from tournaments.cli.client import Client

    client = Client.configured(space)
    own = client.get("me")["name"] if client.token and not (bot or everyone) else ""
    whose = {"bot": bot and _full_name(client, bot), "owner": own}
    page = client.get(
        "matches", **whose, game=game, ladder=ladder, faults=faults, limit=limit, before=before
    )
    if as_json:
        typer.echo(json.dumps({"matches": page["items"], "more": bool(page["next"])}))
    elif page["items"]:
        _show(page["items"])
        if page["next"]:
            typer.echo(printable(f"For older ones, add --before {page['items'][-1]['id']}"))
    else:
        typer.echo("No such match has finished yet.")


def _show(matches: list[dict[str, Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    has_luck = any(seat.get("adjusted") is not None for one in matches for seat in one["seats"])
    table = Table(
        Column("Match", justify="right", no_wrap=True),
        Column("Played", overflow="fold"),
        Column("Bot", overflow="fold"),
        Column("Score", justify="right", no_wrap=True),
        *[Column("Without luck", justify="right")] * has_luck,
        "Faults",
        box=box.SIMPLE_HEAD,
    )
    for match in matches:
        seats = sorted(match["seats"], key=lambda seat: -seat["score"])
        when = datetime.fromisoformat(match["finished_at"]).astimezone()
        name = [str(match["id"]), "void" if match.get("void") else ""]  # an older arena omits it
        about = [f"{when:%d %b %H:%M}", match["tournament"] or match["ladder"] or "unrated"]
        for index, seat in enumerate(seats):
            cells = [
                name[index] if index < len(name) else "",
                about[index] if index < len(about) else "",
                f"{seat['bot']} v{seat['version']}",
                f"{seat['score']:.1%}",
                *["" if seat.get("adjusted") is None else f"{seat['adjusted']:.1%}"] * has_luck,
                ", ".join(f"{count} {kind}" for kind, count in seat["faults"].items()),
            ]
            table.add_row(*map(printable, cells), end_section=seat is seats[-1])
    Console(markup=False, emoji=False, highlight=False).print(table)


def records(
    match: Annotated[
        str,
        typer.Argument(
            metavar="[MATCH]",
            help="A match's number, or a bot for its latest match.",
            show_default=False,
        ),
    ] = "",
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Plain or .gz.", show_default="named for its games"),
    ] = None,
    every: Annotated[
        bool, typer.Option("--all", help="All the bot's matches, or with no bot everyone's.")
    ] = False,
    ladder: Annotated[str, typer.Option(help="This ladder's matches.", show_default=False)] = "",
    tournament: Annotated[
        str, typer.Option(help="This tournament's matches.", show_default=False)
    ] = "",
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="The newest so many matches.")
    ] = None,
    game: Game = "",
    faults: WithFaults = False,
    space: InSpace = "",
    as_json: AsJson = False,
) -> None:
    """Download the games of one match or of many. Your own bot's notes come with them.

    Many matches are added to their file, so the same command later fetches only what is missing.
    """
    from tournaments.cli.client import Client

    is_many = every or ladder or tournament or limit
    if not (match or is_many):
        refuse("Name a match or a bot, or choose many with --all, --ladder or --tournament.")
    if is_many and _is_number(match):
        refuse(f"{match} is one match. To download many, name a bot, a ladder or a tournament.")
    client = Client.configured(space)
    if not is_many:
        _download_one(client, int(find_match(client, match, game, faults)["id"]), output, as_json)
        return
    from tournaments.cli.many_records import download_matches

    wanted = {"bot": match and _full_name(client, match), "game": game}
    wanted |= {"ladder": ladder, "tournament": tournament}
    words = re.findall(r"\w+", " ".join(["games", *wanted.values(), "faults" * faults]))
    path = output or Path(f"{'-'.join(words)}.jsonl.gz")
    download_matches(client, {**wanted, "faults": faults}, limit, path, as_json)


def _download_one(client: Client, number: int, output: Path | None, as_json: bool) -> None:
    from tournaments.cli.game_collection import is_collection
    from tournaments.cli.record_files import write_chunks, writing

    path = output or Path(f"match-{number}.jsonl")
    if is_collection(path):
        refuse(
            f"{str(path)!r} gathers many matches, and this one would replace them. "
            "To add to it, name a bot and add --all. Or choose another --output."
        )
    # The file keeps what it has until the whole download is there.
    with writing(path), tempfile.TemporaryFile() as lines:
        client.download(f"matches/{number}/records", lines)
        lines.seek(0)
        games = sum(1 for _ in lines)
        lines.seek(0)
        write_chunks(path, lines)
    if as_json:
        typer.echo(json.dumps({"match": number, "path": str(path), "games": games}))
    else:
        typer.echo(printable(f"Wrote the {games} games of match {number} to {path}"))


def _is_number(match_or_bot: str) -> bool:
    return match_or_bot.isascii() and match_or_bot.isdecimal()


def find_match(client: Client, match_or_bot: str, game: str, faults: bool) -> Any:
    if _is_number(match_or_bot):
        return client.get(f"matches/{match_or_bot}")
    bot = _full_name(client, match_or_bot)
    found = client.get("matches", bot=bot, game=game, faults=faults, limit=1)["items"]
    if not found:
        refuse(f"{bot} has finished no match{' with a fault' * faults} yet.")
    return found[0]


def _full_name(client: Client, bot: str) -> str:
    if "/" in bot.rstrip("/") or ":" in bot:
        return bot
    client.require_token()
    return bot.rstrip("/")  # a shell completes a folder with "/"
