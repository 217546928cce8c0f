"""Comparing the sources of a whole field."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.luck.weights import Weights
from engine.programs import Program
from engine.similarity.closest import closest_pairs
from engine.similarity.documents import Document, Files, SourceFindings, SourcePair
from engine.similarity.fingerprints import Fingerprints, HandedOut
from engine.similarity.weights import WeightsFinder

LEAST_EVIDENCE = 24  # rare fingerprints, some five lines: a smaller bot cannot be wholly alike
SMALLEST_FIELD = 20  # is added to the field, or in a field of three, three copies would be common


def compare_sources(
    documents: Iterable[Document], handed_out: Iterable[Files], weights: bytes | None
) -> SourceFindings:
    """The entrants must come first. `weights` is the file of the game's evaluator."""
    allowed = HandedOut(handed_out)
    finder = WeightsFinder(Weights.from_bytes(weights)) if weights else None
    findings = SourceFindings([], [], [])
    keys, people, prints, entrants = [], [], [], 0
    for document in documents:
        program = Program.unpack(document.packed)
        keys.append(document.key)
        people.append(document.people)
        prints.append(Fingerprints(program, allowed))
        if document.is_entrant:
            entrants += 1
            if not prints[-1].is_whole:
                findings.partly_read.append(document.key)
            if finder and (found := finder.search(document.key, program.files)):
                findings.weights.append(found)
    if entrants:
        similarity = _similarity(prints, entrants)
        for one, other in closest_pairs(similarity, people):
            passages = prints[one].passages_shared_with(prints[other])
            pair = SourcePair((keys[one], keys[other]), float(similarity[one, other]), passages)
            findings.pairs.append(pair)
    return findings


def _similarity(prints: Sequence[Fingerprints], entrants: int) -> NDArray[np.float64]:
    """For each entrant and each document, how much of the smaller one is in the larger.

    So padding hides nothing. A fingerprint counts less the more entrants have it.
    """
    distinct = [np.unique(each.hashes) for each in prints]
    known, columns = np.unique(np.concatenate(distinct), return_inverse=True)
    row_starts = np.cumsum([0, *map(len, distinct)])
    has = csr_array((np.ones(len(columns)), columns, row_starts), (len(prints), len(known)))
    field = entrants + SMALLEST_FIELD
    weights = np.log(field / np.maximum(has[:entrants].sum(axis=0), 2)) / np.log(field / 2)
    shared = (has[:entrants].multiply(weights) @ has.T).toarray()
    sizes = has @ weights
    smaller = np.maximum(np.minimum.outer(sizes[:entrants], sizes), LEAST_EVIDENCE)
    return np.asarray(shared / smaller).round(3)
