"""A bare page that hosts the viewer, under the site's own security policy."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.conf import settings
from django.contrib.staticfiles import finders

HOST_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="/static/monkey.svg">
<link rel="stylesheet" href="/static/site.css">
<link rel="stylesheet" href="/static/viewer/viewer.css">
<main><div id="host"></div></main>"""


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        is_static = path.startswith("/static/")
        return (is_static and finders.find(path[len("/static/") :])) or super().translate_path(path)

    def end_headers(self):
        directives = settings.CONTENT_SECURITY_POLICY["DIRECTIVES"].items()
        policy = "; ".join(f"{name} {' '.join(sources)}" for name, sources in directives)
        self.send_header("Content-Security-Policy", policy)
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def host_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    (folder / "index.html").write_text(HOST_PAGE)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def host(page, host_url):
    """The host page on a phone, with no animation."""
    page.set_viewport_size({"width": 390, "height": 900})
    page.emulate_media(reduced_motion="reduce")
    page.goto(host_url)
    return page
