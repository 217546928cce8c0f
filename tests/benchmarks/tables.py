"""How long people wait at their tables, on a new arena whose ladders keep a core busy."""

import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from tests.benchmarks.rig import sign_in
from tests.support.arena import Arena
from tests.support.waiting import eventually

SECONDS = 20
CROWDS = [1, 16]
THINKING_SECONDS = 2


def play(url, session):
    """The seconds until each own move was confirmed, and until each reply of the bot came."""
    own, replies, chance = [], [], random.Random(session)
    with httpx.Client(base_url=url, cookies={"sessionid": session}, trust_env=False) as client:
        client.timeout = 60
        form = "/play/?game=hungry-monkey&bot=house:greedy"
        client.get(form)
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        moves = client.post(form, data={"first": "on"}).headers["Location"] + "moves"
        frame = client.get(moves, params={"since": 0}).json()["frames"][-1]
        deadline = time.monotonic() + SECONDS
        while frame["legal"] and time.monotonic() < deadline:
            time.sleep(chance.uniform(0, 2 * THINKING_SECONDS))
            began = time.monotonic()
            move = {"since": frame["index"] + 1, "action": chance.choice(frame["legal"])}
            frame = client.post(moves, data=move).json()["frames"][-1]
            own.append(time.monotonic() - began)
            if frame["to_move"] == 1:
                while frame["to_move"] == 1 and time.monotonic() < deadline + SECONDS:
                    time.sleep(0.1)
                    news = client.get(moves, params={"since": frame["index"] + 1}).json()["frames"]
                    frame = news[-1] if news else frame
                replies.append(time.monotonic() - began)
    return own, replies


def main():
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder), ladder_deals=25) as arena:
        eventually(lambda: "house:greedy" in arena.entries("hungry-monkey"))
        for people in CROWDS:
            sessions = sign_in(arena, [f"person-{people}-{number}" for number in range(people)])
            with ThreadPoolExecutor(people) as pool:
                games = list(pool.map(play, [arena.url] * people, sessions))
            for name, waits in zip(["own move", "reply"], zip(*games, strict=True), strict=True):
                seconds = [each for game in waits for each in game]
                median, worst = statistics.median(seconds), max(seconds)
                print(f"{people} at once, {name}: median {median:.2f} s, worst {worst:.2f} s")


if __name__ == "__main__":
    main()
