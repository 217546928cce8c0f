"""What the organiser is asked before a step that cannot be undone."""

from typing import TypedDict

from tournaments.brackets.entry.entries import is_expected
from tournaments.brackets.models import Tournament
from tournaments.members.models import ClassList, RosterEntry
from tournaments.submissions.models import Bot


class Question(TypedDict):
    question: str
    consequence: str
    button: str


NEW_TIMES = Question(
    question="Call off the start?",
    consequence="The start is waiting for checks or extensions. A new deadline or start time "
    "calls it off. It then starts at the new start time, or when you say so.",
    button="Save, and call off the start",
)
ERASE_NAMES = Question(
    question="Erase the names of deleted accounts?",
    consequence="Their marks stay, but nothing will tell whose they are. Export the marks first.",
    button="Erase the names",
)


def before_removing(tournament: Tournament, bot: Bot) -> Question:
    consequence = "It will not play, unless it is entered again."
    if is_expected(tournament, bot.owner):
        consequence += (
            f" {RosterEntry.of(bot.owner)} keeps a row in the marks, and a new working upload in "
            "time enters them again."
        )
    return Question(question=f"Remove {bot}?", consequence=consequence, button="Remove")


def before_removing_class(class_list: ClassList) -> Question:
    return Question(
        question=f"Remove the class {class_list}?",
        consequence="Its members will not play or have a row in the marks, unless they are "
        "entered in another way.",
        button="Remove the class",
    )
