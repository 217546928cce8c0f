import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def test_nothing_is_lost_doubled_or_blamed_on_a_bot_whatever_breaks():
    """It covers two schedulers, and Redis restarting empty."""
    command = [sys.executable, "-m", "tests.drills", "--matches", "40", "--hurry"]
    drill = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    assert drill.returncode == 0, drill.stdout + drill.stderr
    assert drill.stdout.count("\nkept ") == 5
