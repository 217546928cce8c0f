from tournaments.spaces.models.membership import Membership, Role
from tournaments.spaces.models.space import Space, Visibility

__all__ = ["Membership", "Role", "Space", "Visibility"]
