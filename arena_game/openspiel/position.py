"""An OpenSpiel state as Rules."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import pyspiel

from ..contract import HIDDEN
from ..rules import Rules
from . import special_cases
from .variant import Variant, plain

CHANCE = int(pyspiel.PlayerId.CHANCE)
SIMULTANEOUS = int(pyspiel.PlayerId.SIMULTANEOUS)
TERMINAL = int(pyspiel.PlayerId.TERMINAL)


class SpielPosition(Rules):
    """A position whose `spiel` is OpenSpiel's own state.

    Simultaneous moves are made in turn. They reach `spiel` only with the last of them, so that no
    observation can show one early.
    """

    _ids: dict[str, int] | None  # of the actions or outcomes that may come next, once named

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.has_secrets = variant.has_secrets  # type: ignore[misc]
        super().__init__(variant.players)

    def start(self) -> None:
        self.spiel = self.variant.spiel.new_initial_state()
        self._chosen: tuple[tuple[str | None, int], ...] = ()  # names and ids, from seat 0 on
        self._follow_spiel()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.spiel = self.spiel.clone()
        return twin

    def legal_actions(self) -> dict[str, int]:
        """OpenSpiel's id of each action, by name."""
        if self._ids is None:
            self._ids = self._named(self.seat, self.spiel.legal_actions(self.seat))
        return self._ids

    def apply(self, action: str) -> None:
        number = (self._ids or self.legal_actions())[action]
        if self._mover == SIMULTANEOUS:
            self._chosen += ((action, number),)
        else:
            self.spiel.apply_action(number)
        self._follow_spiel()

    def scores(self) -> list[float]:
        return [plain(each) for each in self.spiel.returns()]

    def chance_outcomes(self) -> dict[str, float] | None:
        if self._mover != CHANCE:
            return None
        weights = {number: weight for number, weight in self.spiel.chance_outcomes() if weight}
        self._ids = self._named(CHANCE, weights)
        return dict(zip(self._ids, weights.values(), strict=True))

    def apply_chance(self, outcome: str) -> None:
        self.apply(outcome)

    def chance_label(self) -> str:
        return "chance"  # OpenSpiel does not say whose an outcome is

    def view(self, seat: int) -> Mapping[str, object]:
        spiel, variant = self.spiel, self.variant
        view: dict[str, Any] = {}
        if variant.has_observation:
            view["observation"] = spiel.observation_string(seat)
        if variant.has_information_state:
            view["information_state"] = spiel.information_state_string(seat)
        if variant.tensor:
            view["tensor"] = getattr(spiel, variant.tensor)(seat)
        if seat == self.seat and not self.over:
            view["legal_ids"] = [*self.legal_actions().values()]
        return view

    def action_seen_by(self, seat: int, action: str) -> str:
        is_public = special_cases.is_public(self.variant.name, self.spiel)
        return action if is_public else HIDDEN

    def outcome_seen_by(self, seat: int, outcome: str) -> str:
        return HIDDEN if self.variant.hides_state else outcome

    def _follow_spiel(self) -> None:
        self._ids = None
        self._mover = mover = self.spiel.current_player()
        if mover >= 0:
            self.seat = mover
        elif mover == TERMINAL:
            self.over = True
        elif mover == SIMULTANEOUS:
            self._ask_next_seat()

    def _ask_next_seat(self) -> None:
        """Give the move to the next seat that has one. After the last, make all their moves."""
        for seat in range(len(self._chosen), self.players):
            if self.spiel.legal_actions(seat):
                self.seat = seat
                return
            self._chosen += ((None, pyspiel.INVALID_ACTION),)
        names, numbers = zip(*self._chosen, strict=True)
        if not self.variant.hides_state:
            self.announce(actions=names)
        self._chosen = ()
        self.spiel.apply_actions(numbers)
        self._follow_spiel()

    def _named(self, mover: int, numbers: Collection[int]) -> dict[str, int]:
        """The ids by OpenSpiel's names for them. If those are not distinct, each ends in its id."""
        name_of = self.variant.fixed_name or self.spiel.action_to_string
        ids = {name_of(mover, number): number for number in numbers}
        if marks := self.variant.telling_marks:
            ids = {name.rstrip(marks): number for name, number in ids.items()}
        if len(ids) < len(numbers) or "" in ids or HIDDEN in ids:
            return {f"{name_of(mover, each).rstrip(marks)} #{each}": each for each in numbers}
        return ids
