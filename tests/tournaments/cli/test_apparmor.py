"""The offer of an AppArmor profile, on stand-ins for Ubuntu's folders and programs."""

import io
import os
import shutil

import pytest

from engine.sandbox import Sandbox, host
from tournaments.cli.apparmor import offer_profile


@pytest.fixture
def ubuntu(tmp_path, monkeypatch):
    """An ordinary user, on a host whose AppArmor stops bubblewrap. `sudo` only keeps a log."""

    def check(_):
        raise host.diagnose("bwrap: setting up uid map: Permission denied", root=tmp_path)

    (tmp_path / "proc/sys/kernel").mkdir(parents=True)
    (tmp_path / "proc/sys/kernel/apparmor_restrict_unprivileged_userns").write_text("1\n")
    (tmp_path / "tee").symlink_to(shutil.which("tee"))
    for name, text in {"sudo": f'echo "$@" >>{tmp_path}/log; "$@"', "apparmor_parser": ""}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(Sandbox, "check", check)
    monkeypatch.setattr(host, "APPARMOR_FILE", tmp_path / "bwrap")
    return tmp_path


@pytest.fixture
def answer(monkeypatch, capsys):
    def typing(text):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        offer_profile()
        return capsys.readouterr().err

    return typing


def test_on_a_yes_the_profile_that_doctor_names_is_written_and_loaded(ubuntu, answer):
    assert "is installed" in answer("y\n")
    file = ubuntu / "bwrap"
    assert f"echo '{file.read_text().strip()}' " in host.APPARMOR_CURE
    assert (ubuntu / "log").read_text() == f"tee {file}\napparmor_parser -r {file}\n"


@pytest.mark.parametrize("typed", ["n\n", "\n"])
def test_without_a_yes_nothing_is_changed(ubuntu, answer, typed):
    assert host.APPARMOR_PROFILE in answer(typed)
    assert not (ubuntu / "log").exists()


def test_an_operators_own_profile_is_kept(ubuntu, answer):
    (ubuntu / "bwrap").write_text("mine")
    assert "left as it is" in answer("y\n")
    assert not (ubuntu / "log").exists()


def test_a_container_gets_no_offer_since_the_profile_would_not_help(ubuntu, answer):
    (ubuntu / ".dockerenv").touch()
    assert answer("y\n") == ""


def test_a_failure_gives_the_command_to_run_by_hand(ubuntu, answer):
    (ubuntu / "apparmor_parser").write_text("#!/bin/sh\nexit 1\n")
    assert f"That failed. {host.APPARMOR_CURE}" in answer("y\n")
