"""Offers to install the AppArmor profile that the sandbox needs on Ubuntu 24.04, for `./run`."""

import os
import subprocess

import typer

from engine.sandbox import Sandbox, SandboxError, host

EXPLANATION = """\
AppArmor keeps the sandbox for bots from starting. This profile lets bubblewrap, and whatever any
user of this machine runs inside it, make user namespaces:

    {profile}
"""


def offer_profile() -> None:
    """Offer the profile if AppArmor is the only obstacle.

    The command goes on whatever the answer.
    """
    path = host.APPARMOR_FILE
    if not _is_stopped_by_apparmor():
        return
    if path.exists() and path.read_text().strip() != host.APPARMOR_PROFILE:
        typer.echo(f"{path} has another profile for bubblewrap, which is left as it is.", err=True)
        return
    typer.echo(EXPLANATION.format(profile=host.APPARMOR_PROFILE), err=True)
    if not typer.confirm(f"Install it as {path}?", err=True):
        return
    if _as_root("tee", str(path), text=f"{host.APPARMOR_PROFILE}\n") and _as_root(
        "apparmor_parser", "-r", str(path)
    ):
        typer.echo("The profile is installed.", err=True)
    else:
        typer.echo(f"That failed. {host.APPARMOR_CURE}", err=True)


def _is_stopped_by_apparmor() -> bool:
    try:
        Sandbox().check()
    except SandboxError as error:
        return error.cure == host.APPARMOR_CURE
    return False


def _as_root(*command: str, text: str = "") -> bool:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    try:
        done = subprocess.run([*sudo, *command], input=text, text=True, stdout=subprocess.DEVNULL)
    except FileNotFoundError as error:
        typer.echo(f"{error.filename} is not installed.", err=True)
        return False
    return done.returncode == 0


if __name__ == "__main__":
    typer.run(offer_profile)
