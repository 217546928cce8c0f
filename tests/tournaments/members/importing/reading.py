from tournaments.members.importing.columns import count_headings
from tournaments.members.importing.roster import guess_layout, read_roster
from tournaments.members.importing.sheets import read_sheet


def roster_of(content):
    """As the first preview reads it."""
    sheet = read_sheet(content, count_headings)
    return read_roster(sheet, guess_layout(sheet))
