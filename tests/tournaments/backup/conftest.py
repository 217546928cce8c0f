import gc

import pytest


@pytest.fixture
def file(tmp_path):
    gc.collect()  # a restore would wait for the connections of earlier tests' threads
    return tmp_path / "arena.backup"
