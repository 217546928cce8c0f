"""An SMTP listener on loopback. It refuses `gone@` for good, and `full@` for now."""

import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from socketserver import StreamRequestHandler, TCPServer

REFUSALS = {b"<gone@": b"550 no such box\r\n", b"<full@": b"452 try later\r\n"}


class Conversation(StreamRequestHandler):
    """As little of SMTP as a client needs."""

    def handle(self):
        self.wfile.write(b"220 mail.test\r\n")
        for command in self.rfile:
            if command.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.inbox.append(message_from_bytes(text, policy=policy.default))
            refusals = (answer for box, answer in REFUSALS.items() if box in command)
            self.wfile.write(next(refusals, b"250 ok\r\n"))


@contextmanager
def running_mail_server(settings):
    """Point the settings at a new listener, and give the list of the mail that it gets."""
    with TCPServer(("127.0.0.1", 0), Conversation) as server:
        server.inbox = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://arena.test"
        try:
            yield server.inbox
        finally:
            server.shutdown()


@contextmanager
def until_mail_has_gone():
    """Wait for the threads in which pages send their mail."""
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        thread.join()
