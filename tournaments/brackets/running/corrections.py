"""Corrections after the start: playing a match again, disqualifying and withdrawing.

Each can say first what it would change. It only marks the tournament, and the next advance repairs
the later rounds.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from django.core.exceptions import PermissionDenied, ValidationError
from msgspec.structs import replace

from engine import formats, proof
from tournaments.brackets.entry.entries import take_out
from tournaments.brackets.models import Advance, Entrant, Event, Status, StoredTable, Tournament
from tournaments.brackets.running.state import seeded, whole_state
from tournaments.members import log
from tournaments.players.models import Player
from tournaments.players.sight import EVERYTHING, seeing
from tournaments.spaces import rules
from tournaments.submissions.models import Bot

LONGEST_REASON = 300


class Correction(ABC):
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self._entrants = seeded(tournament)

    @property
    @abstractmethod
    def title(self) -> str:
        """The correction as a heading, in the imperative."""

    def effects(self) -> list[str]:
        """What it would change, in sentences. They may tell of held results."""
        self._check()
        effects = self._effects(whole_state(self.tournament))
        if self.tournament.rated:
            effects.append("Only a match that is replayed or dropped is taken out of the ratings.")
        return effects

    @seeing(EVERYTHING)  # as a member's withdrawal writes other people's names to the log
    def apply(self, actor: Player, reason: str = "") -> list[str]:
        if len(reason) > LONGEST_REASON or "\0" in reason:
            raise ValidationError(f"A reason is plain text of up to {LONGEST_REASON} characters.")
        effects = self.effects()  # it can take seconds, so before the lock
        tournament = self.tournament
        with tournament.changing():
            self._check()
            text, round = self._mark()
            if tournament.status == Status.FINISHED:
                tournament.status = Status.RUNNING
            tournament.needs_plan = True
            text = f"{text}: {reason.strip()}" if reason.strip() else f"{text}."
            tournament.log.create(actor=actor, text=text, effects=effects, public_round=round)
            log.record(log.MARKS, f"{tournament}: {text}", by=actor)
            Advance.objects.request(tournament.pk)
        return effects

    def _check(self) -> None:
        if self.tournament.has_bands:
            raise ValidationError("With bands, an organiser overrides a mark, or marks it again.")
        if not self.tournament.is_in_play and self.tournament.status != Status.FINISHED:
            status = self.tournament.get_status_display().lower()
            raise ValidationError(f"The tournament is {status}, so there is nothing to correct.")

    @abstractmethod
    def _effects(self, state: formats.Tournament) -> list[str]: ...

    @abstractmethod
    def _mark(self) -> tuple[str, int]:
        """Store the correction.

        Returns the text for the log, and the round with which it is public.
        """

    def _names(self, seeds: Iterable[int]) -> str:
        return " against ".join(str(self._entrants[seed - 1]) for seed in seeds)

    def _described(self, table: formats.TournamentTable) -> str:
        return f"{table.name}, {self._names(table.entrants)}"


class PlayAgain(Correction):
    """Plays a match again with the same versions and deals, if a host or rival disturbed it."""

    def __init__(self, tournament: Tournament, match_id: int) -> None:
        super().__init__(tournament)
        self._match_id = match_id

    @property
    def title(self) -> str:
        return f"Replay match {self._match_id}"

    def _table(self) -> StoredTable:
        table = self.tournament.tables.filter(match=self._match_id).first()
        if table is None:
            raise ValidationError(f"Match {self._match_id} is not a result of this tournament.")
        if table.to_play:
            raise ValidationError(f"Match {self._match_id} is being replayed already.")
        return table

    def _effects(self, state: formats.Tournament) -> list[str]:
        table = self._table().read()
        at_stake = formats.plan(state.with_result(table.key, None)).discard
        effects = [
            f"{self._described(table)} is played again on the same deals. "
            "The old result stands until the new one is in."
        ]
        effects += [
            f"{self._described(later)} is played again if its entrants then change."
            for later in at_stake
            if later.kind == formats.Kind.MATCH and later.key != table.key
        ]
        if state.setup.format == formats.Format.SWISS:
            effects.append("Swiss pairings already made stand.")
        return effects

    def _mark(self) -> tuple[str, int]:
        table = self._table()
        table.to_play = True
        table.save(update_fields=["to_play"])
        return f"Replayed match {self._match_id} ({self._described(table.read())})", table.round


class Departure(Correction):
    def __init__(self, tournament: Tournament, bot: Bot, *, disqualified: bool) -> None:
        super().__init__(tournament)
        self._bot = bot
        self._disqualified = disqualified

    @property
    def title(self) -> str:
        return f"{'Disqualify' if self._disqualified else 'Withdraw'} {self._bot}"

    def _entrant(self) -> tuple[Entrant, int]:
        entrant = self.tournament.entrants.filter(bot=self._bot).first()
        if entrant is None or entrant.seed is None:
            raise ValidationError(f"{self._bot} does not play in this tournament.")
        if entrant.disqualified_in or (entrant.withdrawn_in and not self._disqualified):
            raise ValidationError(f"{self._bot} has left the tournament already.")
        if self.tournament.status == Status.FINISHED and not self._disqualified:
            raise ValidationError("The tournament has finished, so it is too late to withdraw.")
        return entrant, entrant.seed

    def _effects(self, state: formats.Tournament) -> list[str]:
        _, seed = self._entrant()
        left = {seed: self.tournament.round}
        if self._disqualified:
            after = replace(state, disqualified={**state.disqualified, **left})
            effects = [
                f"{self._bot} loses its rank and plays no more. "
                "Its matches so far count as if it had been absent."
            ]
        else:
            after = replace(state, withdrawn={**state.withdrawn, **left})
            effects = [f"{self._bot} keeps its results so far, and forfeits the rest."]
            if seed in formats.void_seeds(after)[formats.Stage.LEAGUE]:
                effects.append(
                    "Its matches no longer count for the others, "
                    "so that they are all compared on the same rivals."
                )
        step = formats.plan(after)
        effects += [
            f"{self._described(table)} {'is dropped' if table.result else 'is called off'}."
            for table in step.discard
            if table.kind == formats.Kind.MATCH
        ]
        lost = {table.key for table in step.discard}
        effects += [
            f"{self._described(table)} is played instead."
            for table in step.new
            if table.kind == formats.Kind.MATCH and table.key in lost
        ]
        return effects + list(self._new_standings(state, after))

    def _new_standings(self, old: formats.Tournament, new: formats.Tournament) -> Iterator[str]:
        before = {row.seed: row for row in formats.standings(old)}
        for row in formats.standings(new):
            name, was = self._names([row.seed]), before[row.seed]
            if row.status == formats.Status.PLAYING and new.setup.knockout_format:
                if was.status != formats.Status.PLAYING:
                    yield f"{name} is back in, and plays again."
            elif row.rank and row.rank != was.rank:
                yield f"{name} goes from rank {was.rank} to {row.rank}."

    def _mark(self) -> tuple[str, int]:
        entrant, seed = self._entrant()
        if self._disqualified:
            entrant.disqualified_in = self.tournament.round
        else:
            entrant.withdrawn_in = self.tournament.round
        entrant.save()
        Event.objects.note(self.tournament, proof.Departure(seed, self._disqualified))
        done = "Disqualified" if self._disqualified else "Withdrew"
        return f"{done} {self._bot}", 0  # the standings show it at once, whatever is held back


def withdraw(tournament: Tournament, actor: Player, bot: Bot) -> None:
    """Withdraw a bot, before the start or after it."""
    if not bot.is_run_by(actor):
        raise PermissionDenied("You can withdraw only your own bots.")
    if tournament.awaits_start:
        take_out(tournament, actor, bot)
    elif tournament.is_holding and not rules.CORRECT.allows(actor):
        # Whether it is too late would tell how far the tournament has come.
        raise ValidationError("While results are held back, only the organiser can withdraw a bot.")
    else:
        Departure(tournament, bot, disqualified=False).apply(actor)
