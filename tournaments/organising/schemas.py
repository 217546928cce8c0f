from ninja import Field, Schema

from tournaments.organising.forms import games_of_the_server
from tournaments.spaces.models import MembersSee, Space, Visibility
from tournaments.spaces.models.space import QUOTAS

GAMES = "The slugs of the games that it offers."
MEMBERS_SEE = "Of each other: `names` and results, results under `aliases`, or only their `own`."
REVIEWS = "Whether members can have their games reviewed."


class NameIn(Schema):
    slug: str = Field(description="Its name in addresses and commands, such as ai-2027.")
    name: str


class SpaceIn(NameIn):
    games: list[str] | None = Field(None, description=f"{GAMES} By default, all.")
    visibility: Visibility = Visibility.MEMBERS
    organiser: str = Field("", description="A player's name. `members` can add one later.")


class SettingsIn(Schema):
    """Give only what changes. A quota of null is the server's."""

    name: str = ""
    games: list[str] = Field([], description=GAMES)
    visibility: Visibility = Visibility.MEMBERS
    members_see: MembersSee = Field(MembersSee.NAMES, description=MEMBERS_SEE)
    offers_reviews: bool = Field(True, description=REVIEWS)
    uploads_per_hour: int | None = None
    bots_per_player: int | None = None
    storage_mb_per_player: int | None = None
    challenges_per_hour: int | None = None
    band_checks_per_day: int | None = None


class SpaceOut(NameIn):
    games: list[str] = Field(description=GAMES)
    visibility: Visibility
    members_see: MembersSee = Field(description=MEMBERS_SEE)
    offers_reviews: bool = Field(description=REVIEWS)
    quotas: dict[str, int] = Field(description="The limits on each member.")
    archived: bool = Field(alias="is_archived")
    page: str = Field(alias="get_absolute_url")

    @staticmethod
    def resolve_games(space: Space) -> list[str]:
        return list(games_of_the_server()) if space.games is None else space.games

    @staticmethod
    def resolve_quotas(space: Space) -> dict[str, int]:
        return {name: space.quota(name) for name in QUOTAS}
