"""Every starter plays a game that it has never heard of."""

import pytest

from engine.building import Builder, FolderStore
from engine.languages import languages
from engine.programs import starter
from engine.referee import Contender, Limits
from engine.sandbox import Sandbox
from tests.engine.referee.cast import faults, house, play

AWKWARD = r"""
from arena_game import Rules

ACTIONS = [f'say "{number}" \\ é♠🐒' for number in range(5000)]


class Awkward(Rules):
    has_secrets = False

    def start(self):
        self.said = []

    def legal_actions(self):
        return ACTIONS

    def apply(self, action):
        self.said.append([action, 0.5, None])
        self.over = len(self.said) == 12
        self.end_turn()
"""


@pytest.mark.parametrize("language", languages())
def test_it_chooses_among_thousands_of_actions_with_any_text(
    add_game, tmp_path, settings, language
):
    game = add_game("awkward", {"game.toml": "", "rules.py": AWKWARD})
    builder = Builder(Sandbox(), FolderStore(settings.BUILD_CACHE))
    program = builder.build(starter(languages()[language]), FolderStore(tmp_path))
    bots = Contender(language, program), house("random", game.slug)
    match = play(*bots, game=game.slug, limits=Limits.of(game))
    assert faults(match) == []
    assert match.decisions >= 8
