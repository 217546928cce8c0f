"""Games written with Rules, as folders. Those of the manual are taken from its pages."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.games import write_folder

DOCS = Path(__file__).parents[2] / "docs"
GUIDES = ("writing-a-game.md", "games-with-secrets.md")
LISTING = re.compile(r"`([\w-]+/[\w./-]+)`:\n\n```\w+\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# Each file that a guide gives in full, by its path.
LISTINGS = {
    path: text for guide in GUIDES for path, text in LISTING.findall((DOCS / guide).read_text())
}

_home = TemporaryDirectory(prefix="example-games-")
FROM_GUIDES = write_folder(Path(_home.name), LISTINGS)  # as a reader would have saved them
EXAMPLES = {
    manifest.parent.name: manifest.parent
    for home in (FROM_GUIDES / "games", Path(__file__).parent / "example_games")
    for manifest in sorted(home.glob("*/game.toml"))
}
