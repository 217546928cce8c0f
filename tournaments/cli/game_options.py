"""The options with which `arena review` and `arena rerun` choose among recorded games."""

from typing import Annotated

import typer

Seat = Annotated[int | None, typer.Option(min=0, help="Only this seat, from 0.")]
Deal = Annotated[int | None, typer.Option(min=1, help="Only this deal, from 1.")]
Leg = Annotated[int | None, typer.Option(min=1, help="Only this leg, from 1.")]
Lines = Annotated[
    str | None, typer.Option(metavar="FIRST-LAST", help="Only these lines, such as 7 or 1-50.")
]
