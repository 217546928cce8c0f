"""Finds the scene that a game's folder gives it."""

from arena_game import Game, GameFolderError
from arena_game.catalogue import import_part, subclass_in
from engine.replay.plain_scene import PlainScene
from engine.replay.scene import Scene

HOOKS = ("draw", "tell", "clicks")


def scene_of(game: Game) -> Scene:
    """A new scene: the subclass in its scene.py, or else the plain one with that file's hooks."""
    module = import_part(game.slug, "scene")
    if module is None:
        return PlainScene(game)
    names = vars(module)
    if any(isinstance(each, type) and issubclass(each, Scene) for each in names.values()):
        scene: Scene = subclass_in(game.slug, module, Scene)()
        return scene
    if hooks := {name: names[name] for name in HOOKS if callable(names.get(name))}:
        return PlainScene(game, **hooks)
    reason = "its scene must hold a function draw(view) or tell(event), or a subclass of Scene."
    raise GameFolderError.of(game.folder, reason)
