"""A host that cannot sandbox is told its cure."""

import pickle
import sys

import pytest

from engine.sandbox import Sandbox, SandboxError, bubblewrap, gate, host, seccomp

DENIED = "bwrap: setting up uid map: Permission denied"


def refusal():
    with pytest.raises(SandboxError) as caught:
        Sandbox().check()
    return caught.value


@pytest.mark.parametrize(("missing", "package"), [("bwrap", "bubblewrap"), ("python3", "python3")])
def test_a_missing_tool_is_named_with_its_package(missing, package, tmp_path, monkeypatch):
    for name in host.PACKAGES.keys() - {missing}:
        (tmp_path / name).symlink_to(host.find_tool(name))
    monkeypatch.setattr(host, "SYSTEM_PATH", str(tmp_path))
    assert refusal().cure.endswith(f"apt-get install {package}")


def test_a_bubblewrap_that_lacks_an_option_is_too_old(monkeypatch):
    monkeypatch.setattr(gate, "ISOLATION", ["--from-the-future"])
    error = refusal()
    assert "--from-the-future" in error.problem
    assert "bubblewrap 0.8 or later" in error.cure


def test_a_python_that_fails_in_the_sandbox_fails_the_check(monkeypatch):
    monkeypatch.setattr(bubblewrap, "run_command", lambda *_: (["python3", "--broken"], {}))
    assert "--broken" in refusal().problem


def test_a_missing_libseccomp_is_named(monkeypatch):
    seccomp.compile_filter.cache_clear()
    monkeypatch.setitem(sys.modules, "pyseccomp", None)
    assert "libseccomp2" in refusal().cure


def test_another_system_is_told_to_use_linux(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "Linux" in refusal().cure


@pytest.mark.parametrize(
    ("path", "content", "cure"),
    [
        ("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "apparmor_parser -r"),
        ("proc/sys/kernel/unprivileged_userns_clone", "0\n", "unprivileged_userns_clone=1"),
        ("proc/sys/user/max_user_namespaces", "0\n", "user.max_user_namespaces=15000"),
        (".dockerenv", "", "--security-opt seccomp=unconfined"),
        ("proc/sys/kernel/unprivileged_userns_clone", "1\n", "bwrap --unshare-all"),
    ],
)
def test_forbidden_namespaces_get_the_cure_for_that_host(path, content, cure, tmp_path):
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text(content)
    error = host.diagnose(DENIED, root=tmp_path)
    assert DENIED in error.problem
    assert cure in error.cure


def test_the_error_survives_being_sent_between_processes():
    assert (
        str(pickle.loads(pickle.dumps(SandboxError("Broken.", "Mend it.")))) == "Broken. Mend it."
    )
