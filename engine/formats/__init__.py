"""Tournament formats as pure functions. docs/formats.md gives their rules.

Entrants are seed numbers from 1. Store a `Setup`, the `TournamentTable`s that `plan` hands out,
their `Result`s, who left in which round, and the `Rules` (`msgspec.to_builtins` and
`msgspec.convert` go to and from JSON). Put these in a `Tournament`, and everything else is
recomputed from it.

Before the start
    setup.check(entrants)        raises SetupError, in words for the organiser
    preview(setup, entrants)     rounds, and matches by table size

Running
    plan(tournament)             tables to discard and to store, the round in progress, finished?
    Result.of(ranks)     the result of a table whose `kind` is Kind.MATCH
    extra_deals(result, ...)     whether a knockout match must go on

        tournament = Tournament(Setup(Format.SWISS, qualifiers=4), entrants=12)
        while not (step := plan(tournament)).finished:
            ...  # delete step.discard and store step.new, byes and walkovers too
            ...  # play the matches of step.round, and store each table with its result
            tournament = Tournament(tournament.setup, 12, stored_tables)

Showing
    standings(tournament)        everyone's rank and figures, at any moment
    group_tables(tournament)     the same for the league alone, by group
    cross_table(tournament)      who scored what against whom in the league
    bracket(tournament)          the knockout's places with rows and columns, also before the start
    void_seeds(tournament)       whose results count for nobody else, by stage
    tournament.through(round)    pass this to any of these while later results are held back

Correcting
    Make the Tournament as it would be, and `plan(...).discard` lists the tables that would be
    lost. Nothing changes until that plan is applied. For a disqualification or a withdrawal, add
    the seed with the round in progress. For a replay, `with_result(key, None)` shows all that is
    at stake; keep the old result stored until the new one is in, and only the tables whose
    entrants then differ are lost. A table that replaces another has its key, so the same deals.
"""

from .outline import Preview, RoundPreview, preview
from .places import Origin, Place, Seat
from .ranking import Meeting, Standing, Status, cross_table, group_tables, standings, void_seeds
from .records import counted_samples
from .results import MAX_EXTRA_DEALS, Result, extra_deals
from .rounds import Plan, bracket, plan
from .setup import Format, Ranking, Setup, SetupError
from .tables import Kind, Rules, Side, Stage, Tournament, TournamentTable

__all__ = [
    "MAX_EXTRA_DEALS",
    "Format",
    "Kind",
    "Meeting",
    "Origin",
    "Place",
    "Plan",
    "Preview",
    "Ranking",
    "Result",
    "RoundPreview",
    "Rules",
    "Seat",
    "Setup",
    "SetupError",
    "Side",
    "Stage",
    "Standing",
    "Status",
    "Tournament",
    "TournamentTable",
    "bracket",
    "counted_samples",
    "cross_table",
    "extra_deals",
    "group_tables",
    "plan",
    "preview",
    "standings",
    "void_seeds",
]
