from tournaments.brackets.models.checks import BandCheck, CheckBatch
from tournaments.brackets.models.entrants import Admission, Entrant
from tournaments.brackets.models.marking import (
    Attempt,
    AttemptState,
    Band,
    Batch,
    Evidence,
    Override,
)
from tournaments.brackets.models.participants import Absence, EnteredClass, Participant
from tournaments.brackets.models.play import Advance, Event, LogEntry, StoredTable
from tournaments.brackets.models.tournament import Entry, Seeding, Status, Tournament

__all__ = [
    "Absence",
    "Admission",
    "Advance",
    "Attempt",
    "AttemptState",
    "Band",
    "BandCheck",
    "Batch",
    "CheckBatch",
    "EnteredClass",
    "Entrant",
    "Entry",
    "Event",
    "Evidence",
    "LogEntry",
    "Override",
    "Participant",
    "Seeding",
    "Status",
    "StoredTable",
    "Tournament",
]
