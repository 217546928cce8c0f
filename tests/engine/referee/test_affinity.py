"""How many matches run at once, and where."""

import os

import pytest

from engine.referee.affinity import cpus_for_matches, default_matches_at_once

from .cpus import pretend_host

EIGHT_CORES = [[cpu, cpu + 8] for cpu in range(8)]
SERVICE = "0::/system.slice/arena.service\n"
VERSION_1 = "4:memory:/other\n2:cpu,cpuacct:/docker/abc\n"
PERIOD_1 = ("cpu,cpuacct/cpu.cfs_period_us", "100000\n")


@pytest.mark.parametrize(
    ("cores", "allowed", "at_once", "order"),
    [
        ([[0, 1], [2, 3]], None, 2, [0, 2, 1, 3]),
        ([[0, 2], [1, 3]], None, 2, [0, 1, 2, 3]),
        ([[0, 1], [2], [3]], None, 3, [0, 2, 3, 1]),
        ([[0, 1], [2, 3], [4, 5]], {1, 4, 5}, 2, [1, 4, 5]),
        ([], {0, 1, 2}, 3, [0, 1, 2]),
    ],
    ids=["adjacent threads", "distant threads", "mixed cores", "affinity", "no topology"],
)
def test_each_match_gets_a_physical_core(monkeypatch, tmp_path, cores, allowed, at_once, order):
    pretend_host(monkeypatch, tmp_path, cores=cores, allowed=allowed)
    assert (default_matches_at_once(), cpus_for_matches()) == (at_once, order)


@pytest.mark.parametrize(
    ("membership", "limits", "at_once"),
    [
        (SERVICE, [("system.slice/arena.service/cpu.max", "max 100000\n")], 8),
        (SERVICE, [("system.slice/arena.service/cpu.max", "250000 100000\n")], 2),
        (SERVICE, [("system.slice/cpu.max", "150000 50000\n"), ("cpu.max", "5 1\n")], 3),
        ("0::/\n", [("cpu.max", "50000 100000\n")], 1),
        ("0::/\n", [("cpu.max", "1200000 100000\n")], 8),
        (VERSION_1, [("cpu,cpuacct/cpu.cfs_quota_us", "400000\n"), PERIOD_1], 4),
        (VERSION_1, [("cpu,cpuacct/cpu.cfs_quota_us", "-1\n"), PERIOD_1], 8),
    ],
)
def test_a_cpu_quota_caps_the_matches(monkeypatch, tmp_path, membership, limits, at_once):
    pretend_host(monkeypatch, tmp_path, cores=EIGHT_CORES, membership=membership, limits=limits)
    assert default_matches_at_once() == at_once


def test_this_host_offers_each_of_its_cpus_once():
    assert sorted(cpus_for_matches()) == sorted(os.sched_getaffinity(0))
    assert 1 <= default_matches_at_once() <= len(cpus_for_matches())
