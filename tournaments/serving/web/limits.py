"""What one web process allows its clients. docs/operating.md lists it."""

from dataclasses import dataclass

from django.conf import settings

from engine.programs.limits import MB

FORM_OVERHEAD_BYTES = 64 * 1024


def largest_body_bytes() -> int:
    return settings.UPLOAD_MB * MB + FORM_OVERHEAD_BYTES


@dataclass(frozen=True)
class WebLimits:
    page_threads: int = 6
    download_threads: int = 4
    connections: int = 1000  # past this, each new one closes the one that has been quiet longest
    silent_seconds: float = 30  # for a request's head, and for any pause in a body or a download
    # Longer than any page or proxy waits, or a request could meet a closing connection.
    keep_alive_seconds: int = 75
    body_seconds: float = 15 * 60
    stop_seconds: int = 3  # for the requests that are under way when the arena stops
    # A process that has this much memory to itself ends after this long with no client, and a new
    # fork takes its place. Python would keep the memory of its busiest moment for ever.
    idle_bytes: int = 20 * 2**20
    idle_seconds: float = 15
    head_bytes: int = 64 * 1024
    disk_bytes: int = 200 * 2**20  # each for uploads on their way, for pages and for downloads
    read_ahead_bytes: int = 16 * 2**20  # of one download, so that a slow reader frees its thread
