"""From a class list as a spreadsheet saved it, to players: sheets, roster, plan, enrolment."""
