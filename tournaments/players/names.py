"""What players and bots may be called. Names go into addresses, terminals and spreadsheets."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, RegexValidator

HOUSE = "house"  # the owner of the house bots
DELETED = "deleted-"  # and its id: what a deleted account is called
LONGEST_NAME = 40
LONGEST_REAL_NAME = 150
LONGEST_STUDENT_ID = 60
LONGEST_CLASS_NAME = 80

validate_name = RegexValidator(
    r"\A[A-Za-z0-9][A-Za-z0-9._-]*\Z",
    "A name starts with a letter or digit, and has only letters (A to Z), digits, dots, "
    "hyphens and underscores.",
)


def validate_not_reserved(username: str) -> None:
    if username.lower() == HOUSE:
        raise ValidationError("That name belongs to the house bots.")
    if username.lower().startswith(DELETED):
        raise ValidationError("Names that start so belong to deleted accounts.")


def split_bot_name(text: str, default_owner: str = "") -> tuple[str, str]:
    """The owner and name in `owner/name` or `house:name`, in lower case.

    Either mark may part them. A name with no owner is `default_owner`'s.
    """
    owner, _, name = with_slash(text).rpartition("/")
    return (owner or default_owner).lower(), name.lower()


def with_slash(text: str) -> str:
    """All or part of a bot's name, written as in `owner/name`, and safe to put in a query."""
    return text.strip().replace(":", "/").replace("\0", "?")


USERNAME_VALIDATORS: list[Callable[[str], None]] = [
    validate_name,
    validate_not_reserved,
    MaxLengthValidator(LONGEST_NAME),
]
