"""Deadline night: 200 players upload within a minute while 100 viewers poll, on loopback.

The ladders play all the while. Each player waits for the verdict as `arena submit --wait` does, and
each viewer is signed in and asks for a page as often as that page does in a browser. Those on a
bot's page turn to their own bot once they have one, as no two can share that page.
"""

import asyncio
import re
import sys
import time
from collections import Counter
from itertools import cycle
from statistics import median, quantiles

import httpx

from tests.benchmarks.decisions import BOT
from tests.benchmarks.rig import new_rig, sign_in
from tests.benchmarks.targets import at_least, at_most
from tournaments.cli.submit import FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS

GAME = "cheeky-monkey"
UPLOADS = 200
VIEWERS = 100
UPLOADING_SECONDS = 55  # so that the last is also answered within the minute
CALM_SECONDS = 10
PATIENCE_SECONDS = 240  # for a verdict
LOGGED_ERROR = r"(?m)(?<= ERROR ).*|^[\w.]+Error: .*"  # or the last line of a traceback
BOT_PAGE = f"/bots/{GAME}/house/greedy/"
POLL_SECONDS = {
    f"/ladders/{GAME}/": 3,
    BOT_PAGE: 3,
    "/tournaments/house-cup/": 2,
    "/": 5,
}


class Crowd:
    def __init__(self, url):
        self.url = url
        self.errors = Counter()
        self.rush_began = None
        self.calm_seconds = []
        self.page_seconds = []
        self.upload_seconds = []
        self.passed_over = 0
        self.accepted_at = {}
        self.verdict_seconds = []

    def client(self, **headers):
        lasting = httpx.Limits(keepalive_expiry=60)
        options = {"timeout": 30, "trust_env": False, "verify": False, "limits": lasting}
        return httpx.AsyncClient(base_url=self.url, headers=headers, **options)

    async def ask(self, request, seconds):
        """The response, or None after an error. Nothing is tried again."""
        began = time.monotonic()
        try:
            response = (await request).raise_for_status()
        except httpx.HTTPError as error:
            self.errors[f"{type(error).__name__}: {error}".splitlines()[0]] += 1
            return None
        if response.status_code == httpx.codes.NO_CONTENT:
            self.passed_over += 1
        else:
            seconds.append(time.monotonic() - began)
        return response

    async def view(self, number, session, address):
        await asyncio.sleep(POLL_SECONDS[address] * number / VIEWERS)
        async with self.client(Cookie=f"sessionid={session}", **{"HX-Request": "true"}) as client:
            while True:
                pause = asyncio.create_task(asyncio.sleep(POLL_SECONDS[address]))
                has_own = address == BOT_PAGE and number in self.accepted_at
                page = f"/bots/{GAME}/player{number}/bot/" if has_own else address
                await self.ask(client.get(page), self.page_seconds)
                await pause

    async def upload(self, number, token):
        await asyncio.sleep(UPLOADING_SECONDS * number / UPLOADS)
        form = {"game": GAME, "name": "bot"}
        files = {"file": ("main.py", f"{BOT}# {number}")}
        async with self.client(Authorization=f"Bearer {token}") as client:
            sent = client.post("/api/v1/bots", data=form, files=files)
            if await self.ask(sent, self.upload_seconds):
                self.accepted_at[number] = time.monotonic()
                address = f"/api/v1/bots/{GAME}/player{number}/bot/versions/1"
                await self.wait_for_verdict(client, address)

    async def wait_for_verdict(self, client, address):
        began, pause = time.monotonic(), FIRST_PAUSE_SECONDS
        while time.monotonic() < began + PATIENCE_SECONDS:
            await asyncio.sleep(pause)
            pause = min(1.25 * pause, LONGEST_PAUSE_SECONDS)
            response = await self.ask(client.get(address), [])
            if response and (version := response.json())["status"] != "checking":
                self.verdict_seconds.append(time.monotonic() - began)
                if version["status"] != "active":
                    self.errors[f"A sound bot was rejected: {version['reason']}"] += 1
                return

    async def gather(self, tokens, sessions):
        watching = zip(range(VIEWERS), sessions, cycle(POLL_SECONDS))
        viewers = [asyncio.create_task(self.view(*viewer)) for viewer in watching]
        await asyncio.sleep(CALM_SECONDS)
        self.calm_seconds = self.page_seconds.copy()
        self.page_seconds.clear()
        self.rush_began = time.monotonic()
        await asyncio.gather(*(self.upload(*player) for player in enumerate(tokens)))
        for viewer in viewers:
            viewer.cancel()


def describe(label, seconds):
    figures = median(seconds), quantiles(seconds, n=20)[-1], max(seconds)
    print(f"{label:26}{len(seconds):7,}" + "".join(f"{each:9.2f}" for each in figures))


def main():
    with new_rig() as rig:
        crowd = Crowd(rig.url)
        tokens = rig.enrol(UPLOADS)
        sessions = sign_in(rig, [f"player{number}" for number in range(VIEWERS)])
        asyncio.run(crowd.gather(tokens, sessions))
        crowd.errors.update(re.findall(LOGGED_ERROR, rig.output))
    for error, count in crowd.errors.most_common(10):
        print(f"{count} times: {error}")
    print(f"{'Seconds for':26}{'count':>7}{'median':>9}{'95%':>9}{'worst':>9}")
    describe("a page, before the rush", crowd.calm_seconds)
    describe("a page, during it", crowd.page_seconds)
    describe("an upload", crowd.upload_seconds)
    describe("its verdict", crowd.verdict_seconds)
    polls = len(crowd.calm_seconds) + len(crowd.page_seconds) + crowd.passed_over
    print(f"Polls passed over: {crowd.passed_over:,} of {polls:,}")
    in_time = sum(at <= crowd.rush_began + 60 for at in crowd.accepted_at.values())
    met = [
        at_least("Share of uploads accepted within the minute", in_time / UPLOADS, 1),
        at_least("Share of uploads checked", len(crowd.verdict_seconds) / UPLOADS, 1),
        at_most("Errors", crowd.errors.total(), 0),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
