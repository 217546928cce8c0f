from tournaments.spaces.models.membership import Membership, Role
from tournaments.spaces.models.space import MembersSee, Space, Visibility

__all__ = ["MembersSee", "Membership", "Role", "Space", "Visibility"]
