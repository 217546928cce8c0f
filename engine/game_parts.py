"""Loads every part of a game once, so that a broken one is found before anyone needs it."""

from arena_game import Game, GameFolderError
from arena_game.catalogue import python_name
from arena_game.folders import FOR_BOTS, files_of
from engine.programs import ProgramError, house_bots, house_program
from engine.replay.loading import scene_of

KITS_OWN_NAMES = {"ask", "games", "history", "launcher", "note", "protocol", "run", "turn"}
KITS_OWN_NAMES |= {"rl", "sample_state", "time_left_ms"}


def load_parts(game: Game) -> None:
    """Raise GameFolderError unless its scene, its code for bots and its house bots can be used."""
    scene_of(game)
    try:
        _compile_code_for_bots(game)
        for name in house_bots(game.slug):
            _read_house_bot(game, name)
    except OSError as error:
        reason = f"{error.filename} cannot be read: {error.strerror}."
        raise GameFolderError.of(game.folder, reason) from error
    if game.anchor not in (names := house_bots(game.slug)):
        reason = f"its anchor, {game.anchor!r}, is none of its house bots: {', '.join(names)}."
        raise GameFolderError.of(game.folder, reason)


def _compile_code_for_bots(game: Game) -> None:
    """Compile what bots run, to find its errors. Importing the kit would divert `print`."""
    files = files_of(game.folder, *FOR_BOTS, "house/*.py")
    if "kit.py" in files and (name := python_name(game.slug)) in KITS_OWN_NAMES:
        reason = f"its kit.py cannot be arena_kit.{name}, which the kit has. Rename the folder."
        raise GameFolderError.of(game.folder, reason)
    for path, source in files.items():
        try:
            if path.endswith(".py"):
                compile(source, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            raise GameFolderError.of(game.folder, f"{path} is not Python: {error}.") from error


def _read_house_bot(game: Game, name: str) -> None:
    try:
        house_program(game.slug, name)
    except ProgramError as error:
        raise GameFolderError.of(game.folder, f"house:{name} is refused. {error}") from error
