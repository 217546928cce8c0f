"""The process that compares sources. It reads pickles, and writes its findings as one."""

import pickle
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any


def _received() -> Iterator[Any]:
    while (item := pickle.load(sys.stdin.buffer)) is not None:
        yield item


def main() -> None:
    # copydetect imports it for a report of its own. It is slow to load, and writes a cache.
    for unused in ("matplotlib", "matplotlib.pyplot"):
        sys.modules[unused] = ModuleType(unused)
    from engine.similarity.sources import compare_sources

    weights = pickle.load(sys.stdin.buffer)
    findings = compare_sources(handed_out=_received(), documents=_received(), weights=weights)
    pickle.dump(findings, sys.stdout.buffer)


if __name__ == "__main__":
    main()
