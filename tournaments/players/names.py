"""What players and bots may be called. Names go into addresses, terminals and spreadsheets."""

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


USERNAME_VALIDATORS = [validate_name, validate_not_reserved, MaxLengthValidator(LONGEST_NAME)]
