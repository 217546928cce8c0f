"""Games to train on, besides the built-in ones."""

import re

from tests.support.examples import DOCS, EXAMPLES
from tests.support.openspiel import folder_files

[CONNECT_FOUR] = re.findall(r"```python\n(.*?)```", (DOCS / "encoders.md").read_text(), re.DOTALL)
OPENSPIEL = {"spiel-board": "tic_tac_toe", "spiel-cards": "leduc_poker", "spiel-bids": "goofspiel"}
BUILT_IN = ["cheeky-monkey", "hungry-monkey"]
EVERY_KIND = [*BUILT_IN, "connect-four", *OPENSPIEL]


def install(add_game, slug, encoder=CONNECT_FOUR):
    if slug in OPENSPIEL:
        add_game(slug, folder_files(OPENSPIEL[slug], "seats = 2"))
    elif slug not in BUILT_IN:
        add_game(slug, {"encoder.py": encoder} if encoder else {}, copy_of=EXAMPLES[slug])
    return slug
