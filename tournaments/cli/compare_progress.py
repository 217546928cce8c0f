"""What `arena compare` keeps of an unfinished test, so that the same command goes on with it.

The test sees the same batches in the same order as if it had never stopped. So stopping, however
often and for whatever reason, does not change its error rates.
"""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import msgspec
import psutil

from arena_game import GAMES
from engine.comparing import NEW, OLD, Comparison
from engine.referee.parallel import Batch, Played
from engine.results import Key, Store, bot_id, terms_of
from engine.results.batches import keep_batch, kept_batches
from engine.sprt import Verdict
from tournaments.cli.local import match_seed


class Note(msgspec.Struct):
    drawn_seed: str  # it is used unless a seed is typed
    capped_at: int = 0  # the cap that ended it. Only a higher one goes on.
    process: tuple[int, float] | None = None  # the id and start of the one that is playing it

    @property
    def is_in_play(self) -> bool:
        with suppress(psutil.Error):
            if self.process:
                process = psutil.Process(self.process[0])
                # A killed process is listed until its parent collects it, which may be never.
                is_running = process.status() != psutil.STATUS_ZOMBIE
                return is_running and process.create_time() == self.process[1]
        return False


class Progress:
    """Chooses the comparison's seed, and keeps its batches until it has a verdict."""

    def __init__(self, store: Store, comparison: Comparison, seed: str | None, fresh: bool) -> None:
        self._store = store
        self._comparison = comparison
        whole = comparison.whole
        purpose = f"compare {comparison.evaluator} {comparison.test.elo} {seed!r}"
        self._terms = terms_of(GAMES[whole.game], comparison.seats, whole.limits, purpose)
        self._bots = [bot_id(each.program) for each in whole.contenders]
        self._name = " ".join([self._terms, *self._bots])
        text = store.recall(self._name)
        note = msgspec.json.decode(text, type=Note) if text else None
        self.is_kept = not (note and note.is_in_play)  # or else the kept test is another command's
        if note and self.is_kept and (fresh or comparison.test.max_deals <= note.capped_at):
            self._forget(note.drawn_seed if seed is None else seed)
            note = None
        self._drawn_seed = note.drawn_seed if note and self.is_kept else secrets.token_hex(8)
        self.seed = self._drawn_seed if seed is None else seed
        comparison.whole = replace(whole, seed=match_seed(self.seed))
        if self.is_kept:  # before the bots are built, which can take long
            own = psutil.Process()
            self._write(Note(self._drawn_seed, process=(own.pid, own.create_time())))

    def catch_up(self) -> Iterator[Batch]:
        """Give the comparison the batches that were kept. Returns those still to be played."""
        batches = self._comparison.batches()
        if not self.is_kept:
            return batches
        kept = {key: kept_batches(self._store, key) for key in self._keys(self.seed)}
        for batch in batches:
            if self._comparison.test.verdict is not Verdict.GO_ON:
                break
            if not (played := kept[self._key(batch)].get(batch.deals)):
                return chain([batch], batches)
            self._comparison.add(batch, played)
        return iter(())

    def add(self, batch: Batch, played: Played) -> None:
        # A batch that the cap cut short is played again, whole, under a higher cap.
        if self.is_kept and len(batch.deals) == self._comparison.batch_deals:
            keep_batch(self._store, self._key(batch), batch.deals, played)
        self._comparison.add(batch, played)

    def close(self) -> None:
        test = self._comparison.test
        if not self.is_kept:
            return
        if test.can_be_resumed:
            self._write(Note(self._drawn_seed, capped_at=test.max_deals * test.is_capped))
        else:
            self._forget(self.seed)

    def _key(self, batch: Batch) -> Key:
        return self._keys(self.seed)[self._comparison.judged_in(batch)]

    def _keys(self, seed: str) -> list[Key]:
        """For NEW's batches and for OLD's. The deals tell which rivals they met."""
        return [Key(self._terms, (str(own), *self._bots), match_seed(seed)) for own in (NEW, OLD)]

    def _write(self, note: Note) -> None:
        self._store.remember(self._name, msgspec.json.encode(note).decode())

    def _forget(self, seed: str) -> None:
        self._store.forget(self._keys(seed))
        self._store.remember(self._name, None)
