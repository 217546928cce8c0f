"""A real OpenID Connect provider on loopback, and a person's way through it."""

import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
from django.test import Client

from tests.support.ports import free_port
from tests.support.waiting import eventually
from tournaments.configuration import Configuration
from tournaments.serving.supervisor import END_WITH_PARENT

PUBLIC_URL = "http://localhost"
START, NEW, OLD = "/accounts/sign-on/", "/accounts/sign-on/new/", "/accounts/sign-on/old/"


class Provider:
    def __init__(self, url, http):
        self.url, self.http = url, http

    def answers(self):
        try:
            return self.http.get(f"{self.url}/.well-known/openid-configuration").is_success
        except httpx.TransportError:
            return False

    def configuration(self, **more):
        variables = {"ISSUER": self.url, "CLIENT_ID": "arena", "CLIENT_SECRET": "secret"}
        variables |= {"NAME": "School", **more}
        environment = {f"ARENA_OIDC_{name}": value for name, value in variables.items()}
        return Configuration(environment | {"ARENA_PUBLIC_URL": PUBLIC_URL}).sign_on

    def enrol(self, who, **claims):
        claims = {"email": f"{who}@school.test", "email_verified": True} | claims
        self.http.put(f"{self.url}/users/{who}", json=claims).raise_for_status()

    def way_back(self, forwarding, who, **claims):
        """Follow the arena's page to the provider, and sign in there. Nobody refuses."""
        if who:
            self.enrol(who, **claims)
        address = forwarding["Refresh"].partition("url=")[2]
        answer = self.http.post(address, data={"sub": who} if who else {"action": "deny"})
        back = urlsplit(answer.headers["Location"])
        return f"{back.path}?{back.query}"

    def sign_on(self, who, client=None, start=START, fields=None, **claims):
        """The page on which it ends."""
        client = client or Client()
        return client.get(self.way_back(client.post(start, fields), who, **claims), follow=True)


@contextmanager
def running_provider():
    port = free_port()
    command = [*END_WITH_PARENT, sys.executable, "-m", "oidc_provider_mock", "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            with httpx.Client(trust_env=False, timeout=60) as http:
                provider = Provider(f"http://127.0.0.1:{port}", http)
                eventually(provider.answers)
                yield provider
        finally:
            process.kill()


def signed_in(page):
    return page.wsgi_request.user.username or None
