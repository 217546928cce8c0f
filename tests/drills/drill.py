"""The order of events."""

import os
import time
from collections import Counter

import psutil

from tests.drills.faults import FAULTS
from tests.drills.rig import Rig

MATCHES_PER_LAP = 1500  # in which each fault comes once


def run(folder, matches, hurry):
    started = time.monotonic()
    faults = FAULTS * max(1, matches // MATCHES_PER_LAP)
    with Rig(folder, hurry) as rig:
        # These use models, which the rig has just given a database.
        from tests.drills import audit, season

        season.open_season(players=6 if hurry else 24)
        for number, fault in enumerate(faults, 1):
            season.keep_a_tournament_going()
            fault(rig)
            played = season.play_until(matches * number // len(faults))
            seconds = time.monotonic() - started
            print(f"{seconds:6.0f} s {played:7,} matches  {fault.__doc__}", flush=True)
        season.close_season()
        rig.stop_hosts()
        attempts = rig.attempts()
        findings = audit.findings(attempts)
        print(audit.summary())

    ours = {1, os.getpid()}  # bubblewrap, and the drill
    left = [each.info for each in psutil.process_iter(["pid", "name"]) if each.pid not in ours]
    findings["No process is left behind"] = left
    outcomes = Counter(attempt["outcome"] for attempt in attempts)
    print("Attempts:", ", ".join(f"{count:,} {name}" for name, count in outcomes.most_common()))
    for promise, breaches in findings.items():
        print(f"BROKEN {promise}: {breaches[:10]}" if breaches else f"kept   {promise}")
    return int(any(findings.values()))
