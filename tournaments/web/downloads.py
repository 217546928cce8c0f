"""Answers that a browser saves as a file."""

from django.utils.http import content_disposition_header


def saved_as(filename: str) -> dict[str, str]:
    """The header that names the file, whatever characters the name has."""
    return {"Content-Disposition": str(content_disposition_header(True, filename))}
