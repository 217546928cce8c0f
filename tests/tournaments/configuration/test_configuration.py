import re

import pytest
from django.conf import settings

from tournaments.configuration import Configuration, SettingError

PUBLIC = {"ARENA_PUBLIC_URL": "https://arena.example.org"}


@pytest.mark.parametrize(
    ("name", "value", "cure"),
    [
        ("DATABASE_URL", "nonsense", "postgresql://arena"),
        ("DATABASE_URL", "mysql://u:hunter2@db/arena", "postgresql://arena"),
        ("DATABASE_URL", "postgresql://u:hunter2/x@db/arena", "percent-encoded"),
        ("DATABASE_URL", "postgresql://u:hunter2@db", "names no database"),
        ("DATABASE_URL", "sqlite://:memory:", "postgresql://arena"),
        ("REDIS_URL", "localhost:6379", "redis://:PASSWORD"),
        ("REDIS_URL", "redis://:hunter2@cache/arena", "a number"),
        ("REDIS_URL", "redis://cache/0?colour=red", "option"),
        ("REDIS_URL", "redis://:hunter2@cache/0?max_connections=1", "leave out max_connections"),
        ("REDIS_URL", "unix://run/redis.sock", "whole path"),
        ("ARENA_PUBLIC_URL", "arena.example.org", "https://arena.example.org"),
        ("ARENA_PUBLIC_URL", "https://example.org/arena", "its own"),
        ("ARENA_PUBLIC_URL", "http://0.0.0.0:8000", "a browser can open"),
        ("ARENA_PUBLIC_URL", "https://*.example.org", "a browser can open"),
        ("ARENA_PUBLIC_URL", "http://arena.example.org", "use https://"),
        ("ARENA_PROXIES", "0.0.0.0/0", "only your own"),
        ("ARENA_PROXIES", "nginx", "addresses or networks"),
        ("ARENA_SECRET_KEY", "hunter2", "openssl rand"),
        ("ARENA_METRICS_TOKEN", "a" * 40, "openssl rand"),
        ("ARENA_SIGNUP", "invite", "open, invitation or closed"),
        ("ARENA_TABLES", "0", "from 1 to"),
        ("ARENA_RETENTION_MB", "2GB", "whole number"),
        ("ARENA_MAIL_URL", "smtp://u:hunter2@mail.example.org:25", "smtp+tls://"),
        ("ARENA_MAIL_URL", "smtp+tls://mail.example.org:587", "set ARENA_PUBLIC_URL"),
        ("ARENA_MAIL_FROM", "arena", "arena@example.org"),
        ("ARENA_SIGN_UP", "closed", "rename it ARENA_SIGNUP"),
        ("ARENA_DATABASE_URL", "postgresql:///arena", "rename it DATABASE_URL"),
        ("arena_data", "/srv", "rename it ARENA_DATA"),
    ],
)
def test_a_wrong_or_unsafe_setting_is_named_with_its_cure_and_no_password(name, value, cure):
    with pytest.raises(SettingError, match=f"^{name} .*{re.escape(cure)}") as refusal:
        Configuration({name: value})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("host", ["192.168.1.20:8000", "[::1]", "teacher-pc", "arena.local"])
def test_plain_http_is_for_local_networks(host):
    assert not Configuration({"ARENA_PUBLIC_URL": f"http://{host}"}).proxies


def test_the_operator_can_vouch_for_a_network():
    campus = {"ARENA_PUBLIC_URL": "http://lab.example.org", "ARENA_ALLOW_HTTP": "yes"}
    assert Configuration(campus).public_url == "http://lab.example.org"


def test_values_are_read_as_people_write_them():
    sloppy = {"ARENA_PUBLIC_URL": " https://Arena.example.org:443/\r", "ARENA_TABLES": ""}
    configured = Configuration(sloppy | {"ARENA_SIGNUP": "Closed", "ARENA_MASCOT": "Kong"})
    assert configured.public_url == PUBLIC["ARENA_PUBLIC_URL"]
    assert (configured.signup, configured.tables_at_once) == ("closed", 4)
    assert configured.unknown_names == ["ARENA_MASCOT"]


def test_the_reference_lists_every_setting_with_its_default():
    reference = (settings.TEMPLATES_FOLDER.parent / "docs/settings.md").read_text()
    rows = re.findall(r"^\| `([A-Z_]+)` \| (?:`(\w+)` \|)?", reference, re.MULTILINE)
    assert sorted(rows) == sorted(Configuration({}).defaults.items())
