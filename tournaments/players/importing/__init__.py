"""From a class list as a spreadsheet saved it, to players: sheet, roster, plan, enrolment."""
