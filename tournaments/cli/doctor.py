"""`arena doctor`."""

import json
from dataclasses import asdict

import typer

from tournaments.cli.terminal import AsJson


def doctor(as_json: AsJson = False) -> None:
    """Check this host, its sandbox and its services, and name each cure. Exits 1 on a problem."""
    from tournaments.serving.startup import start_django

    start_django()
    from tournaments.serving.diagnosis import diagnose

    findings = diagnose()
    healthy = all(finding.ok for finding in findings)
    if as_json:
        typer.echo(json.dumps({"ok": healthy, "checks": [asdict(each) for each in findings]}))
    else:
        for finding in findings:
            mark = typer.style("ok     ", "green") if finding.ok else typer.style("PROBLEM", "red")
            if finding.missing:
                mark = typer.style("missing", "yellow")
            typer.echo(f"{mark} {finding.name}: {finding.detail}")
            if finding.cure:
                typer.echo(f"        Cure: {finding.cure}")
    if not healthy:
        raise typer.Exit(1)
