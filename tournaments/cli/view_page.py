"""The page that `arena view` writes: games, viewer, styles and artwork in one file."""

import base64
import hashlib
import html
import json
import posixpath
import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import msgspec

from arena_game import GAMES
from engine.referee import final_ranks
from engine.replay.packing import pack
from engine.review import GameReview
from tournaments.cli.record_files import AnnotatedGame

STATIC = Path(__file__).resolve().parents[2] / "templates" / "static"
VIEWER = STATIC / "viewer"

PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Monkey Arena</title>
<link rel="icon" href="{icon}">
<style>{styles}</style>
<script type="importmap">{modules}</script>
<script type="module">{start}</script>
</head>
<body>
<main class="offline">
<header>
<img src="{icon}" alt="" width="32" height="32"><h1></h1><p class="muted">{title}</p>
</header>
<noscript><p class="notice">The replay viewer needs JavaScript.</p></noscript>
<div id="viewer" data-move="{move}"></div>
<nav id="games" aria-label="Games"></nav>
</main>
<script type="application/json" id="records">{games}</script>
</body>
</html>
"""
START = 'import "viewer/offline.js";'
# An import, and the dots and slashes that its relative address begins with.
IMPORTED_FOLDER = re.compile(
    r"""(\b(?:from|import|import\.meta\.resolve)\s*\(?\s*["'`])((?:\.\.?/)+)"""
)
PICTURE = re.compile(r"""url\(["']?([\w/.-]+)["']?\)""")
PICTURE_TYPES = {".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg"}
PICTURE_TYPES |= {".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp"}


def page_of(
    title: str, games: Sequence[AnnotatedGame], reviews: Sequence[GameReview] = (), move: int = 0
) -> str:
    """`reviews` has one for each game, or none. The page opens at `move` of its first game."""
    entries = [_entry(game, review) for game, review in zip_longest(games, reviews)]
    styles = _stylesheet(STATIC / "site.css") + _stylesheet(VIEWER / "offline.css")
    modules = json.dumps({"imports": _import_map({game.record.game for game in games})})
    return PAGE.format(
        policy=(
            f"default-src 'none'; img-src data:; style-src data: {_digest(styles)}; "
            f"script-src data: {_digest(modules)} {_digest(START)}"
        ),
        title=html.escape(title),
        icon=_picture(STATIC / "monkey.svg"),
        styles=styles,
        modules=modules,
        start=START,
        move=move,
        # With no "<" in it, no name or note can end the script element.
        games=msgspec.json.encode(entries).decode().replace("<", "\\u003c"),
    )


def _entry(game: AnnotatedGame, review: GameReview | None) -> dict[str, object]:
    record = game.record
    return {
        "title": GAMES[record.game].title,
        "deal": record.deal,
        "leg": record.leg,
        "bots": record.bots,
        "ranks": final_ranks(record),
        "faulted": bool(record.faults),
        "annotations": game.annotations,
        "review": review,
        "packed": pack(record),
    }


def _import_map(slugs: set[str]) -> dict[str, str]:
    """The viewer's modules and these games' drawings, by their addresses under /static/."""
    files = {f"viewer/{path.name}": path for path in VIEWER.glob("*.js")}
    for slug in slugs:
        folder = GAMES[slug].folder / "viewer"
        for path in (*folder.rglob("*.js"), *folder.rglob("*.css")):
            files[f"games/{slug}/{path.relative_to(folder).as_posix()}"] = path
    return {
        address: _module(path, address)
        if path.suffix == ".js"
        else _data_url("text/css;charset=utf-8", _stylesheet(path).encode())
        for address, path in sorted(files.items())
    }


def _module(path: Path, address: str) -> str:
    # A module at a data: address has no folder, so it finds the others through the import map.
    def from_the_top(found: re.Match[str]) -> str:
        folder = posixpath.normpath(f"/{address}/../{found[2]}")
        return found[1] + f"{folder}/".lstrip("/")

    source = IMPORTED_FOLDER.sub(from_the_top, path.read_text("utf-8"))
    return _data_url("text/javascript", source.encode())


def _stylesheet(path: Path) -> str:
    """A stylesheet's text, with the pictures and sheets that it names embedded."""

    def inside(found: re.Match[str]) -> str:
        file = path.parent / found[1]
        is_picture = file.suffix in PICTURE_TYPES and file.is_file()
        return f'url("{_picture(file)}")' if is_picture else found[0]

    css = PICTURE.sub(inside, path.read_text("utf-8"))
    return re.sub(r'@import "([\w/.-]+)";', lambda m: _stylesheet(path.parent / m[1]), css)


def _picture(path: Path) -> str:
    return _data_url(PICTURE_TYPES[path.suffix], path.read_bytes())


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
