"""demo and train."""

import typer

app = typer.Typer()
