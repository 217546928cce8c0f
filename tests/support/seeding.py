"""Makes each test draw the same seeds and secrets on every run. TEST_SEED chooses other ones.

This covers the test's own process. A whole arena or a command draws its own.
"""

import os
import random

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    seed = f"{os.environ.get('TEST_SEED', '')} {item.nodeid}"
    random.seed(seed)
    with pytest.MonkeyPatch.context() as patch:
        # `secrets` and SystemRandom read all their bytes through this name.
        patch.setattr(random, "_urandom", random.Random(f"secrets {seed}").randbytes)
        return (yield)
