"""Finding an evaluator's weights in a bot's files.

It looks for the pattern of their signs, which survives rounding, scaling and a change of format.
"""

import binascii
import bz2
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engine.luck.weights import Weights
from engine.programs.archives import DAMAGE, ZIP_SIGNATURES
from engine.programs.limits import MB
from engine.similarity.documents import Files, WeightsFound

Signs = NDArray[np.bool_]

RUN = 48  # signs in a row that must agree
LEAST_CHANGES = 12  # of sign in a run, and as many places with none: any table has plainer runs
FEWEST, CERTAIN = 4 * RUN, 20 * RUN  # numbers that are reported, and that give a similarity of 1
MAX_UNPACKED_BYTES = 32 * MB  # of one compressed file; no more of it is compared
MOST_BYTES = 2 * MAX_UNPACKED_BYTES  # of a bot, with all that is unpacked from its files
DEEPEST = 3  # packings within packings
MOST_PARTS = 100  # of one packing
NUMBER = re.compile(rb"(-?)\.?\d[\w.]*+(?:(?<=[eE])[-+]\d+)?")
LETTER = rb"[A-Za-z0-9+/]"
# Lines of it, which may be strings in a list or a sum.
BASE64 = re.compile(rb"""(?<!%b)(?:%b{40,}+[\s"'\\,]*+(?:\+\s++["'])?)++""" % (LETTER, LETTER))


class WeightsFinder:
    def __init__(self, weights: Weights) -> None:
        tables = [layer.weights for each in weights.networks for layer in each.network.layers]
        runs = [np.empty(0, np.uint64)]
        for table in tables:
            for order in (table, table.T) if table.size >= RUN else ():
                windows = sliding_window_view(np.signbit(order).ravel(), RUN)
                changes = (windows[:, 1:] != windows[:, :-1]).sum(axis=1)
                is_varied = (changes >= LEAST_CHANGES) & (changes < RUN - LEAST_CHANGES)
                runs.append(_as_numbers(windows[is_varied].ravel()))
        self._runs = np.unique(np.concatenate(runs))

    def search(self, key: int, files: Files) -> WeightsFound | None:
        counts, room = [0] * len(files), MOST_BYTES
        for file, path in sorted(enumerate(sorted(files)), key=lambda each: len(files[each[1]])):
            found = set()
            for data in _with_its_parts(files[path], DEEPEST):
                if (room := room - len(data) - 1000) < 0:  # the extra bounds the count of parts too
                    break
                for signs in _readings(data):
                    found.update(self._known(_as_numbers(signs)).tolist())
            counts[file] = RUN * len(found)
        if (numbers := sum(counts)) < FEWEST:
            return None
        return WeightsFound(key, min(numbers / CERTAIN, 1), counts.index(max(counts)), numbers)

    def _known(self, runs: NDArray[np.uint64]) -> NDArray[np.uint64]:
        if not len(self._runs):
            return self._runs
        runs = np.sort(runs)  # which makes the search quick
        nearest = self._runs.take(np.searchsorted(self._runs, runs), mode="clip")
        return runs[nearest == runs]  # type: ignore[no-any-return]


def _as_numbers(signs: Signs) -> NDArray[np.uint64]:
    """One number for each whole run."""
    runs = np.packbits(signs[: len(signs) // RUN * RUN]).reshape(-1, RUN // 8)
    return np.pad(runs, [(0, 0), (0, 8 - RUN // 8)]).view(np.uint64).ravel()


def _readings(data: bytes) -> Iterator[Signs]:
    """The signs of the numbers, as text and as binary of each width."""
    yield np.fromiter((bool(found[1]) for found in NUMBER.finditer(data)), np.bool_)
    top_bits = np.frombuffer(data, np.int8) < 0
    if top_bits.any():
        yield from (top_bits[start::width] for width in (1, 2, 4, 8) for start in range(width))


def _with_its_parts(data: bytes, depth: int) -> Iterator[bytes]:
    yield data
    if depth:
        with suppress(*DAMAGE, RuntimeError, lzma.LZMAError):
            for part, _ in zip(_parts(data), range(MOST_PARTS), strict=False):
                yield from _with_its_parts(part, depth - 1)


def _parts(data: bytes) -> Iterator[bytes]:
    """What is packed in it, as in an .npz file or a long string."""
    if data.startswith(ZIP_SIGNATURES):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.infolist():
                # zipfile unpacks the other kinds with no limit.
                if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    with archive.open(member) as file:
                        yield file.read(MAX_UNPACKED_BYTES)
    elif data.startswith((b"\x1f\x8b", b"x\x01", b"x\x9c", b"x\xda")):
        yield zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, MAX_UNPACKED_BYTES)
    elif data.startswith(b"BZh"):
        yield bz2.BZ2Decompressor().decompress(data, MAX_UNPACKED_BYTES)
    elif data.startswith(b"\xfd7zXZ"):
        unpacker = lzma.LZMADecompressor(memlimit=4 * MAX_UNPACKED_BYTES)
        yield unpacker.decompress(data, MAX_UNPACKED_BYTES)
    else:
        for found in BASE64.finditer(data):
            letters = re.sub(rb"[\"']\s*+\+|[^A-Za-z0-9+/]", b"", found[0])
            if len(letters) >= FEWEST:
                yield binascii.a2b_base64(letters + b"A" * (-len(letters) % 4))
