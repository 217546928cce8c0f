"""Turns games into frames for the replay viewer. docs/viewer.md describes them."""

from engine.referee.annotations import Annotation
from engine.replay.frame_maker import FrameMaker, replay_of
from engine.replay.frames import Choice, Frame, Replay, Result

__all__ = [
    "Annotation",
    "Choice",
    "Frame",
    "FrameMaker",
    "Replay",
    "Result",
    "replay_of",
]
