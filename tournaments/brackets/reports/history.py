"""All that happened in a finished tournament, as the file that `arena verify` reads."""

import gzip
from collections.abc import Iterator

import msgspec

from engine import proof
from engine.records import encode_in_chunks
from tournaments.brackets.reports.report import TournamentReport
from tournaments.games.models import Edition
from tournaments.matches.models import Records, Seat
from tournaments.matches.reading import with_shown_names
from tournaments.players.sight import current_sight
from tournaments.submissions.models import Bot, Version


def gzipped_history(report: TournamentReport) -> Iterator[bytes]:
    """Yield the download a few games at a time, as gzip files that join into one."""
    ranked = [proof.Ranked.of(row.standing, str(row.entrant)) for row in report.standings]
    events = list(report.tournament.events.order_by("pk"))
    yield line(opening_of(report, [named(e.bot, e.version) for e in report.entrants]))
    tables, setup = (one.table for one in report.fixtures.values()), report.tournament.setup
    adjusted = {table.key for table in tables if table.is_adjusted_in(setup)}
    for event in events:
        if event.match_id:
            records = Records.objects.get(match=event.match_id)
            luck = records.read_luck() if event.data["table"] in adjusted else None
            yield line(event.data | {"luck": luck} if luck else event.data)
            yield from games(records)
        else:
            yield line(event.data)
    yield line(proof.Ending(ranked))


def line(value: object) -> bytes:
    return gzip.compress(msgspec.json.encode(value) + b"\n")


def opening_of(report: TournamentReport, entrants: list[proof.Bot]) -> proof.Opening:
    tournament = report.tournament
    edition = Edition.objects.filter(game=tournament.game, number=tournament.game_edition).first()
    return proof.Opening(
        format=tournament.rules,
        name=tournament.name,
        game=tournament.game,
        deals=tournament.deals,
        setup=tournament.setup,
        seed=tournament.secret_seed,
        seed_hash=proof.seed_hash(tournament.secret_seed),
        entrants=entrants,
        house=[named(version.bot, version) for version in report.rivals],
        game_digest=edition.digest if edition else "",
    )


def named(bot: Bot, version: Version | None) -> proof.Bot:
    assert version is not None
    digest = version.source_id
    if bot.is_reference:
        digest = ""
    elif (aliases := current_sight().aliases_for(bot.owner_id)) and not bot.owner.is_house:
        digest = aliases.of_digest(digest)
    return proof.Bot(str(bot), version.number, digest)


def games(records: Records) -> Iterator[bytes]:
    seats = Seat.with_held.filter(match=records.match_id).select_related("version__bot__owner")
    named = with_shown_names(records.read(), seats)
    return (gzip.compress(chunk, 6) for chunk in encode_in_chunks(named))
