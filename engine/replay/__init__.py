"""Turns games into frames for the replay viewer. docs/viewer.md describes them."""

from engine.replay.camera import Camera, replay_of
from engine.replay.frames import Annotation, Choice, Frame, Replay, Result

__all__ = ["Annotation", "Camera", "Choice", "Frame", "Replay", "Result", "replay_of"]
