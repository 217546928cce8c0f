"""How an estimate of time is written, on pages and by commands."""

UNITS = [("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1)]


def in_words(seconds: float) -> str:
    """In the largest unit of which there are about two, and from 20 on in steps of 5."""
    unit, length = next((each for each in UNITS if seconds >= 1.5 * each[1]), UNITS[-1])
    count = max(round(seconds / length), 2)
    return f"{5 * round(count / 5) if count > 20 else count:,} {unit}"
