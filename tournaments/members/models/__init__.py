from tournaments.members.models.invitations import Invitation
from tournaments.members.models.log import Change
from tournaments.members.models.roster import ClassList, RosterEntry

__all__ = ["Change", "ClassList", "Invitation", "RosterEntry"]
