"""A program's fingerprints, by copydetect's winnowing, and the passages that two programs share."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import PurePosixPath

import numpy as np
from copydetect.utils import get_copied_slices, hashed_kgrams, winnow
from numpy.typing import NDArray

from engine.languages import languages
from engine.programs import Program
from engine.similarity.documents import Files, Lines, text_of
from engine.similarity.tokens import tokens_of

Integers = NDArray[np.int64]

RUN = 12  # tokens in a fingerprint
WINDOW = 3  # of so many runs in a row, at least one is kept
# For each program
MOST_BYTES = 500_000
MOST_TOKENS = 40_000
LEXING_SECONDS = 2.0
HANDOUT_FACTOR = 3  # by which a handout may exceed these, as it may hold whole libraries

FILE_STEP = 2**20  # a place is its file's number times this, plus its token's
LONGEST_GAP = 24  # tokens that may differ within a passage
MOST_REPEATS = 3  # places of one fingerprint that are tried
MOST_PASSAGES = 25


class HandedOut:
    """Code that everyone may use."""

    def __init__(self, folders: Iterable[Files]) -> None:
        self.texts: set[str] = set()
        self._hashes: set[int] = set()
        for files in folders:
            for slug, language in languages().items():
                texts = [_text(data) for path, data in files.items() if language.is_code(path)]
                self.texts.update(texts)
                deadline = time.process_time() + LEXING_SECONDS * HANDOUT_FACTOR
                tokens = (
                    code
                    for text in sorted(texts, key=len)
                    for code, _ in tokens_of(text, slug, deadline - time.process_time())
                )
                self._hashes.update(_hashes(islice(tokens, MOST_TOKENS * HANDOUT_FACTOR)).tolist())

    def has(self, hashes: Integers) -> NDArray[np.bool_]:
        return np.fromiter(map(self._hashes.__contains__, hashes.tolist()), np.bool_)


class Fingerprints:
    """Those of a program's own code. `hashes` and `places` go together."""

    def __init__(self, program: Program, handed_out: HandedOut) -> None:
        self.is_whole = True
        self._lines: dict[int, NDArray[np.int32]] = {}  # of each token, by file
        hashes, places = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        for file, tokens in self._read(program, handed_out):
            self._lines[file] = np.array([line for _, line in tokens], np.int32)
            runs = _hashes(code for code, _ in tokens)
            kept, starts = winnow(runs, WINDOW, remove_duplicates=False)
            own = ~handed_out.has(kept)
            hashes.append(kept[own])
            places.append(starts[own] + file * FILE_STEP)
        self.hashes, self.places = np.concatenate(hashes), np.concatenate(places)

    def passages_shared_with(self, other: "Fingerprints") -> list[tuple[Lines, Lines]]:
        """The longest ones, longest first."""
        shared = np.intersect1d(self.hashes, other.hashes)
        ours, theirs = self._places_of(shared), other._places_of(shared)
        by_shift = defaultdict(list)
        for fingerprint, places in ours.items():
            for here, there in product(places, theirs[fingerprint]):
                by_shift[there - here].append(here)
        spans = [
            (start, end - LONGEST_GAP, shift)
            for shift, starts in by_shift.items()
            for start, end in get_copied_slices(np.array(starts), RUN + LONGEST_GAP).T.tolist()
        ]
        chosen: list[tuple[int, int, int]] = []
        for start, end, shift in sorted(spans, key=lambda span: span[0] - span[1]):
            middle = (start + end) // 2
            if not any(a <= middle < b or a + by <= middle + shift < b + by for a, b, by in chosen):
                chosen.append((start, end, shift))
            if len(chosen) == MOST_PASSAGES:
                break
        return [
            (self._lines_of(start, end), other._lines_of(start + shift, end + shift))
            for start, end, shift in chosen
        ]

    def _read(
        self, program: Program, handed_out: HandedOut
    ) -> Iterator[tuple[int, list[tuple[int, int]]]]:
        """Each file's tokens, as far as the limits allow."""
        room, bytes_left = MOST_TOKENS, MOST_BYTES
        deadline = time.process_time() + LEXING_SECONDS
        for file, data in _code_files(program):
            if _text(data) in handed_out.texts:
                continue
            text, seconds = _text(data[:bytes_left]), deadline - time.process_time()
            tokens = list(islice(tokens_of(text, program.language, seconds), room))
            yield file, tokens
            room, bytes_left = room - len(tokens), bytes_left - len(data)
            self.is_whole &= time.process_time() < deadline
            if room <= 0 or bytes_left <= 0:
                self.is_whole = False
                return

    def _places_of(self, wanted: Integers) -> dict[int, list[int]]:
        found = np.isin(self.hashes, wanted)
        places = defaultdict[int, list[int]](list)
        for one, place in zip(
            self.hashes[found].tolist(), self.places[found].tolist(), strict=True
        ):
            if len(places[one]) < MOST_REPEATS:
                places[one].append(place)
        return places

    def _lines_of(self, start: int, end: int) -> Lines:
        file, first = divmod(start, FILE_STEP)
        lines = self._lines[file]
        return Lines(file, int(lines[first]), int(lines[first + end - start - 1]))


def _code_files(program: Program) -> list[tuple[int, bytes]]:
    """Each with its number, smallest first, since a large one is likely a library or a table."""
    language = languages().get(program.language)
    suffix = PurePosixPath(program.entry).suffix
    files = [
        (number, program.files[path])
        for number, path in enumerate(sorted(program.files))
        if path == program.entry or (language.is_code(path) if language else path.endswith(suffix))
    ]
    return sorted(files, key=lambda file: len(file[1]))


def _text(data: bytes) -> str:
    return text_of(data[:MOST_BYTES]).rstrip() + "\n"  # a lexer needs the last line's end


def _hashes(codes: Iterable[int]) -> Integers:
    return np.asarray(hashed_kgrams(tuple(codes), RUN), np.int64)
