import os

from engine.building import FolderStore
from engine.sandbox.script import ScriptResult

MADE = ScriptResult("a warning", {"bot": b"\0"})


def test_the_builds_last_used_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.building.stores.MOST_KEPT", 2)
    store = FolderStore(tmp_path)
    for age, key in enumerate(["used", "unused"]):
        store.put(key, MADE)
        os.utime(tmp_path / key, (age, age))
    store.get("used")
    store.put("new", MADE)
    assert [store.get(key) for key in ("used", "unused", "new")] == [MADE, None, MADE]


def test_a_damaged_or_unwritable_cache_is_an_empty_one(tmp_path):
    (tmp_path / "key").write_bytes(b"damaged")
    assert FolderStore(tmp_path).get("key") is None
    blocked = FolderStore(tmp_path / "key")
    blocked.put("key", MADE)
    assert blocked.get("key") is None
