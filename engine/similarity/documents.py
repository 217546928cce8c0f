"""What a comparison of sources is given, and what it finds. The findings quote no source."""

import io
from collections.abc import Mapping
from typing import NamedTuple

Files = Mapping[str, bytes]


class Document(NamedTuple):
    key: int
    people: frozenset[int]  # two documents that share one are no pair
    is_entrant: bool  # a pair has at least one
    packed: bytes  # a Program


class Lines(NamedTuple):
    file: int  # its place among the sorted paths
    first: int  # counted from 1
    last: int


class SourcePair(NamedTuple):
    keys: tuple[int, int]
    similarity: float
    passages: list[tuple[Lines, Lines]]


class WeightsFound(NamedTuple):
    key: int
    similarity: float
    file: int  # that has most of them
    numbers: int


class SourceFindings(NamedTuple):
    pairs: list[SourcePair]
    weights: list[WeightsFound]
    partly_read: list[int]  # the entrants that have more code than is compared


def text_of(data: bytes) -> str:
    """A file's text, with one kind of line end."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace").read()
