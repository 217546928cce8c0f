"""The kernel's files for a host with other CPUs than this one."""

import os

from engine.referee import affinity, cgroups


def pretend_host(monkeypatch, folder, *, cores, allowed=None, membership="0::/\n", limits=()):
    """`cores` lists each one's logical CPUs. `limits` are files under the cgroups' mount."""
    files = {"membership": membership} | {f"mount/{name}": text for name, text in limits}
    for core in cores:
        for cpu in core:
            files[f"cpus/cpu{cpu}/topology/thread_siblings_list"] = ",".join(map(str, core))
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    monkeypatch.setattr(affinity, "CPUS", folder / "cpus")
    monkeypatch.setattr(cgroups, "MEMBERSHIP", folder / "membership")
    monkeypatch.setattr(cgroups, "MOUNT", folder / "mount")
    allowed = allowed or {cpu for core in cores for cpu in core}
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: allowed)
