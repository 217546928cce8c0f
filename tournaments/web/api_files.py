"""Describing an API route that answers with a file."""

from typing import Any


def download(media_type: str) -> dict[str, Any]:
    """The `openapi_extra` of a route that gives a file."""
    return {"responses": {200: {"content": {media_type: {}}}}}
