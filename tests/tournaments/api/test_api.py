"""Generated requests, right and wrong, to every route. API_EXAMPLES=200 makes a long run."""

import os

import pytest
import schemathesis
from django.core import signals
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.support.cast import GAME, STARTER, active_version, finish, ladder_match
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.players.models import Token
from tournaments.wsgi import application

EXAMPLES = int(os.environ.get("API_EXAMPLES", "3"))
UNCOMPRESSED = {"Accept-Encoding": "identity"}  # its WSGI client asks for gzip, but cannot read it


@pytest.fixture
def real_values(ladder, owner, rival, staff):
    """By the name of a field, values that exist: with those, a request gets past the look-ups."""
    active_version(owner)
    match = finish(ladder_match(ladder, active_version(owner), active_version(rival)), 30)
    entrants = ["owner/bot", "rival/bot"]
    create_from_values({"name": "Open", "slug": GAME, "game": GAME}, entrants, staff)
    start(create_from_values({"name": "Begun", "game": GAME}, entrants, staff), staff)
    return {
        "game": [GAME],
        "slug": [GAME, "begun"],
        "ladder": [GAME],
        "owner": ["owner"],
        "player": ["owner"],
        "name": ["bot", "standings"],
        "bot": entrants,
        "rival": entrants,
        "entrants": [entrants],
        "number": [1, 2],
        "match": [match.pk, match.pk + 1],
        "match_id": [match.pk, match.pk + 1],
        "file": [STARTER.read_bytes()],
    }


@pytest.fixture
def one_connection():
    """Django would close the connection that holds the test's rows after each request."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_no_request_causes_a_server_error(real_values, owner, staff, one_connection, request):
    request.getfixturevalue("settings").API_REQUESTS_PER_MINUTE = 10**9
    tokens = [Token.objects.issue(player, "test") for player in (owner, staff)]
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    statuses, problems = set(), {}

    def send(case):
        for token in tokens:
            with transaction.atomic():
                response = case.call(headers={"Authorization": f"Bearer {token}", **UNCOMPRESSED})
                transaction.set_rollback(True)
            statuses.add(status := response.status_code)
            if status >= 500 or (status >= 400 and list(response.json()) != ["detail"]):
                problems.setdefault(case.operation.label, case.as_curl_command())

    def try_out(operation):
        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]),
            st.randoms(use_true_random=True),
        )
        def with_generated(case, rng):
            send(case)
            for fields, chance in [(case.path_parameters, 1), (case.query, 0.7), (case.body, 0.7)]:
                for name in real_values:
                    if isinstance(fields, dict) and name in fields and rng.random() < chance:
                        fields[name] = rng.choice(real_values[name])
            send(case)

        with_generated()

    for operation in schema.get_all_operations():
        try_out(operation.ok())
    assert problems == {}
    assert {200, 204, 403, 404, 422} <= statuses
