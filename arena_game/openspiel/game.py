"""The Game that an OpenSpiel game string describes."""

from collections.abc import Mapping, Sequence
from typing import Self

from ..chance_sources import ChanceSource
from ..contract import Game, GameError
from ..rules_game import RulesGame
from ..rules_state import RulesState
from . import bots_can_import, special_cases
from .position import SpielPosition
from .variant import Variant, variant_of

LARGEST_CAP = 100_000


class SpielState(RulesState):
    def __init__(self, game: Game, position: SpielPosition, source: ChanceSource) -> None:
        super().__init__(game, position, source)
        self._has_chance = position.variant.has_chance

    def copy(self) -> Self:
        return self.with_position(self.position.copy())


class SpielGame(RulesGame):
    def __init__(self, string: str, table_sizes: Sequence[int]) -> None:
        super().__init__(SpielPosition)
        self.variants: Mapping[int, Variant] = {
            size: variant_of(string, size) for size in table_sizes
        }
        variants = self.variants.values()
        first, *_ = variants
        self.table_sizes = tuple(table_sizes)
        self.title = first.spiel.get_type().long_name
        self.summary = f"OpenSpiel's game {string}."
        self.has_secrets = first.has_secrets
        self.has_chance = first.has_chance
        self.can_sample = not first.has_secrets and bots_can_import()
        self.anchor = "random"  # unlike `search`, it plays alike with every version of OpenSpiel
        self.move_cap = min(max(each.most_actions for each in variants), LARGEST_CAP)
        if special_cases.BY_POINTS.get(first.name, first.bounds != (-1, 1)):
            bounds = [bound for each in variants for bound in each.bounds]
            self.points = min(bounds), max(bounds)

    def points_at(self, players: int) -> tuple[float, float] | None:
        """OpenSpiel's bounds at this table size, unless game.toml gives others."""
        bounds = [bound for each in self.variants.values() for bound in each.bounds]
        is_own = self.points == (min(bounds), max(bounds))
        return self.variants[players].bounds if is_own else self.points

    def rules_text(self) -> str:
        from .rules_page import rules_page

        return rules_page(self)

    def with_chance(self, players: int, source: ChanceSource) -> SpielState:
        """Start a game that has no opening."""
        return self._new_state(players, source).begin()

    def _new_state(self, players: int, source: ChanceSource) -> SpielState:
        self.check_table_size(players)
        try:
            return SpielState(self, SpielPosition(self.variants[players]), source)
        except Exception as error:
            raise GameError.of(error) from error
