"""What `arena league` shows: the live table, the final one, and JSON."""

import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import typer
from rich.console import Console, Group
from rich.live import Live

from engine.league.planner import SURE
from engine.league.playing import League
from engine.league.standings import Line, Standings
from engine.programs import params_of
from engine.rating.scale import ANCHOR_ELO, Z_95
from tournaments.cli import local
from tournaments.cli.leaderboard_table import Entry, table_of
from tournaments.cli.league_charts import Chart, in_text
from tournaments.cli.league_entrants import Entrants
from tournaments.cli.terminal import printable

DRAW_SECONDS = 0.5
LINES_AROUND_ROWS = 8
MOST_LIVE_ROWS = 25
EXPLAINED_BOTS = 3
TELLING_TIES = 20  # deals
# Bots meet different rivals, so the share of games that they won says little.
LEFT_OUT = ("Won", "Matches")
KEPT_FAULTS = (
    "Faults in earlier runs count too. If their cause was outside the bot's files, such as a "
    "missing library or a busy machine, add --fresh."
)


class Ending(NamedTuple):
    seconds: float
    seed: str
    store: Path | None
    is_interrupted: bool


class LiveTable:
    """The top of the table on standard error, shown only at a terminal."""

    def __init__(self, league: League, entrants: Entrants) -> None:
        self._league = league
        self._entrants = entrants
        self._console = _console(stderr=True)
        self._live = Live(console=self._console, auto_refresh=False, transient=True)
        self._played = 0
        self._began = time.monotonic()
        self._drawn = -DRAW_SECONDS

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def count_game(self) -> None:
        self._played += 1

    def draw(self) -> None:
        seconds = time.monotonic() - self._began
        if not self._live.is_started or seconds < self._drawn + DRAW_SECONDS:
            return
        self._drawn = seconds
        league = self._league
        standings = league.latest_standings()
        entries = entries_of(standings, self._entrants)
        room = min(max(self._console.height - LINES_AROUND_ROWS, 1), MOST_LIVE_ROWS)
        more = f"And {len(entries) - room} more. " * (len(entries) > room)
        games = standings.games - league.new_games + self._played
        of_all = f" of {league.planner.last_game:,}" if league.planner.last_game else ""
        status = f"{more}{games:,}{of_all} games, {seconds:.0f} s. Ctrl-C stops, and keeps them."
        shown = Group(table_of(entries[:room], LEFT_OUT), _verdict(league, self._entrants), status)
        self._live.update(shown, refresh=True)


def entries_of(standings: Standings, entrants: Entrants) -> list[Entry]:
    """With the fields of a leaderboard's entries. Each name of a bot has one."""
    return [
        _entry(line, entrants, name) | ({"close_to_above": True} if copy and line.place else {})
        for line in standings.lines()
        for copy, name in enumerate(entrants.names[line.bot])
    ]


def _entry(line: Line, entrants: Entrants, name: str) -> Entry:
    rating, totals, program = line.rating, line.totals, entrants.contenders[line.bot].program
    rank, best_rank, worst_rank = line.place or (None, None, None)
    return {
        "rank": rank,
        "best_rank": best_rank,
        "worst_rank": worst_rank,
        "bot": name,
        "alias": None,
        "version": None,
        "language": program.language,
        "params": params_of(program),
        "elo": rating.elo,
        "low": rating.elo - rating.margin,
        "high": rating.elo + rating.margin,
        "error": rating.error,
        "close_to_above": line.close_to_above,
        "trend": None,
        "score": totals.score,
        "matches": totals.matches,
        "games": totals.games,
        "fault_rate": totals.fault_rate,
        "status": "ranked" if rank else "provisional",
        "rated": rank is not None,
        "seconds_to_rank": None,
    }


def summary(league: League, entrants: Entrants, ending: Ending) -> dict[str, object]:
    standings = league.latest_standings()
    leader = standings.leads(entrants.candidates).leader
    return {
        "entries": entries_of(standings, entrants),
        "best": entrants.names[leader][0] if leader in standings.rated else None,
        "sure": league.planner.is_sure(),
        "interrupted": ending.is_interrupted,
        "seats": standings.table_size,
        "games": standings.games,
        "new_games": league.new_games,
        "adjusted_games": standings.without_luck,
        "seconds": ending.seconds,
        "seed": ending.seed,
        "kept_in": ending.store and str(ending.store),
    }


def show(league: League, entrants: Entrants, charts: Sequence[Chart], ending: Ending) -> None:
    entries = entries_of(league.latest_standings(), entrants)
    console = _console(stderr=False)
    if not console.is_terminal:  # a file has room for whole names
        console.width += max(len(entry["bot"]) for entry in entries)
    console.print(table_of(entries, LEFT_OUT))
    width = shutil.get_terminal_size().columns
    lines = [line for chart in charts for line in ("", *in_text(chart, width))]
    typer.echo(printable("\n".join([*lines, "", *_closing_lines(league, entrants, ending)])))


def _closing_lines(league: League, entrants: Entrants, ending: Ending) -> Iterator[str]:
    standings = league.standings
    yield _verdict(league, entrants)
    if ending.is_interrupted:
        yield "Stopped. Give the same command to go on."
    elif standings.games and not league.planner.is_sure():
        if league.goal.games is not None or league.goal.evenly:
            yield "To play until the best is found, leave out --games and --evenly."
        else:
            yield "More games would not settle it. Perhaps these bots beat each other in a circle."
    luck = ", with luck taken out" * (standings.without_luck > standings.games / 2)
    scale = "The mean Elo" if entrants.anchor is None else entrants.names[entrants.anchor][0]
    yield (
        f"{standings.games:,} games at {standings.table_size} seats{luck}. {league.new_games:,} "
        f"are new, and took {ending.seconds:.1f} s. {scale} is {ANCHOR_ELO:.0f}."
    )
    if ending.store:
        yield f"They are kept in {ending.store}. To start afresh, add --fresh."


def _verdict(league: League, entrants: Entrants) -> str:
    standings = league.standings
    leads = standings.leads(entrants.candidates)
    if waiting := len(set(entrants.candidates) - standings.rated):
        return f"There are too few games to rate {waiting} of the bots."
    name = entrants.names[leads.leader][0]
    among = " of your variants" * (len(entrants.candidates) < len(entrants.ids))
    second = int(leads.elos.argmin())
    gap, margin = leads.elos[second], Z_95 * leads.errors[second]
    lead = local.lead_in_words(gap, gap - margin, gap + margin)
    if leads.doubts(0).sum() <= SURE:
        verdict = f"{name} is the best{among}."
    elif league.planner.is_sure():
        verdict = f"{name} is the best{among}, or within {league.goal.tolerance:g} Elo of it."
    else:
        verdict = f"{name} leads{among and ' your variants'}, but that may be luck."
    return f"{verdict}\nIts lead over {entrants.names[leads.others[second]][0]}: {lead}."


def explain_faults(league: League, entrants: Entrants, to_stderr: bool) -> None:
    """Show one fault of each of the bots that had most."""
    standings = league.standings
    worst = sorted(enumerate(standings.totals), key=lambda each: -(each[1].fault_rate or 0))
    for bot, totals in worst[:EXPLAINED_BOTS]:
        if fault := totals.example_fault:
            kinds = ", ".join(f"{count:,} {kind.value}" for kind, count in totals.faults.items())
            kinds += f", {totals.forfeits:,} forfeited" * bool(totals.forfeits)
            title = f"{entrants.names[bot][0]} lost games by faults: {kinds}. One of them:"
            log = local.quoted_log(fault.log_end)[-local.LOG_LINES :]
            lines = ["", title, f"  {fault.explanation}", *log]
            typer.echo(printable("\n".join(lines)), err=to_stderr)
    if standings.games > league.new_games and any(each.faults for each in standings.totals):
        typer.echo(f"\n{KEPT_FAULTS}", err=to_stderr)


def warn_of_unused_parameters(standings: Standings, entrants: Entrants) -> None:
    """A misspelt name would otherwise pass for a parameter that does not matter."""
    if any(each.faults for each in standings.totals):  # bots that always fault tie too
        return
    for name, _ in entrants.sweeps:
        tied, others = (
            sum(count for bots, count in deals.items() if entrants.differ_only_in(name, bots))
            for deals in (standings.tied_deals, standings.other_deals)
        )
        if tied >= TELLING_TIES and not others:
            warning = f"Warning: all values of {name} tied every deal. Does your bot read {name}?"
            typer.echo(warning, err=True)


def _console(stderr: bool) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
