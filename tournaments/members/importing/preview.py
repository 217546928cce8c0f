"""A class list on its way to being imported: its cells, and how the organiser wants them read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import msgspec
from django.core import signing
from django.core.exceptions import ValidationError

from tournaments.members.importing.columns import count_headings
from tournaments.members.importing.plan import Plan, Step, make_plan
from tournaments.members.importing.roster import Layout, Roster, guess_layout, read_roster
from tournaments.members.importing.sheets import MOST_BYTES, Sheet, read_sheet

SALT = "class list preview"


@dataclass
class Preview:
    class_name: str
    sheet: Sheet
    layout: Layout

    @classmethod
    def of_file(cls, class_name: str, content: bytes) -> Self:
        sheet = read_sheet(content, count_headings)
        preview = cls(class_name, sheet, guess_layout(sheet))
        if len(preview.sealed) > MOST_BYTES:  # a form could not send it back
            raise ValidationError("This file holds too much. Delete the columns you do not need.")
        return preview

    @cached_property
    def roster(self) -> Roster:
        return read_roster(self.sheet, self.layout)

    @cached_property
    def plan(self) -> Plan:
        return make_plan(self.class_name, self.roster.people)

    @property
    def rows(self) -> list[Step]:
        """The plan's steps and the rows that are left out, in the file's order."""
        left_out = [Step(person, left_out=True) for person in self.roster.left_out]
        return sorted([*self.plan.steps, *left_out], key=lambda step: step.row)

    @property
    def can_be_imported(self) -> bool:
        return bool(self.roster.people) and not self.plan.wrong

    @cached_property
    def sealed(self) -> str:
        """The preview as text for the page to carry, so the arena stores nothing of it."""
        facts = [self.class_name, self.sheet, self.layout, self.plan.fingerprint]
        return signing.dumps(msgspec.to_builtins(facts), salt=SALT, compress=True)

    @classmethod
    def unseal(cls, sealed: str) -> tuple[Self, str]:
        """The preview, and the fingerprint of the plan that was shown with it."""
        try:
            facts = signing.loads(sealed, salt=SALT)
            class_name, sheet, layout, fingerprint = msgspec.convert(
                facts, tuple[str, Sheet, Layout, str]
            )
        except (signing.BadSignature, msgspec.ValidationError):
            raise ValidationError("That preview is damaged. Choose the file again.") from None
        return cls(class_name, sheet, layout), fingerprint
