from tournaments.brackets.models.entrants import Admission, Entrant
from tournaments.brackets.models.participants import Absence, EnteredClass, Participant
from tournaments.brackets.models.play import Advance, Event, LogEntry, StoredTable
from tournaments.brackets.models.tournament import Entry, Seeding, Status, Tournament

__all__ = [
    "Absence",
    "Admission",
    "Advance",
    "EnteredClass",
    "Entrant",
    "Entry",
    "Event",
    "LogEntry",
    "Participant",
    "Seeding",
    "Status",
    "StoredTable",
    "Tournament",
]
