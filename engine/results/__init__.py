"""Results that the commands on an author's machine keep between runs, found by content."""

from engine.results.keys import Key, bot_id, terms_of
from engine.results.store import Row, Store, StoreError

__all__ = ["Key", "Row", "Store", "StoreError", "bot_id", "terms_of"]
