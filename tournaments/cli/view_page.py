"""The page that `arena view` writes: games, viewer, styles and artwork in one file."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from engine.games import GAMES
from engine.referee import final_ranks
from engine.replay.packing import pack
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
<div id="viewer"></div>
<nav id="games" aria-label="Games"></nav>
</main>
<script type="application/json" id="records">{games}</script>
</body>
</html>
"""
START = 'import "viewer/offline.js";'


def page_of(title: str, games: Sequence[AnnotatedGame]) -> str:
    styles = _stylesheet(STATIC / "site.css") + _stylesheet(VIEWER / "offline.css")
    modules = json.dumps({"imports": dict(map(_module, sorted(VIEWER.glob("*.js"))))})
    return PAGE.format(
        policy=(
            f"default-src 'none'; img-src data:; style-src {_digest(styles)}; "
            f"script-src data: {_digest(modules)} {_digest(START)}"
        ),
        title=html.escape(title),
        icon=_picture(STATIC / "monkey.svg"),
        styles=styles,
        modules=modules,
        start=START,
        # With no "<" in it, no name or note can end the script element.
        games=msgspec.json.encode(list(map(_entry, games))).decode().replace("<", "\\u003c"),
    )


def _entry(game: AnnotatedGame) -> dict[str, object]:
    record = game.record
    return {
        "title": GAMES[record.game].title,
        "deal": record.deal,
        "leg": record.leg,
        "bots": record.bots,
        "ranks": final_ranks(record),
        "faulted": bool(record.faults),
        "annotations": game.annotations,
        "packed": pack(record),
    }


def _module(path: Path) -> tuple[str, str]:
    # A module at a data: address has no folder, so it finds the others through the import map.
    source = path.read_text("utf-8").replace('from "./', 'from "viewer/')
    return f"viewer/{path.name}", _data_url("text/javascript", source.encode())


def _stylesheet(path: Path) -> str:
    """Its text, with the pictures and the sheets that it names brought inside."""
    css, folder = path.read_text("utf-8"), path.parent
    css = re.sub(r'url\("([\w/.-]+\.svg)"\)', lambda m: f'url("{_picture(folder / m[1])}")', css)
    return re.sub(r'@import "([\w/.-]+)";', lambda m: _stylesheet(folder / m[1]), css)


def _picture(path: Path) -> str:
    return _data_url("image/svg+xml", path.read_bytes())


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
