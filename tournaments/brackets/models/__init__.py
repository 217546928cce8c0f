from tournaments.brackets.models.entrants import Admission, Entrant
from tournaments.brackets.models.play import Advance, Event, LogEntry, Table
from tournaments.brackets.models.tournament import Entry, Seeding, Status, Tournament

__all__ = [
    "Admission",
    "Advance",
    "Entrant",
    "Entry",
    "Event",
    "LogEntry",
    "Seeding",
    "Status",
    "Table",
    "Tournament",
]
