from typing import Annotated

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status

from tournaments.challenges import challenging
from tournaments.games.known import require_open
from tournaments.ladders.schemas import FollowedMatchOut
from tournaments.matches.models import Match
from tournaments.players.authentication import signed_in_player
from tournaments.players.models import Player
from tournaments.players.names import split_bot_name
from tournaments.spaces import rules
from tournaments.submissions.models import Bot, Version
from tournaments.teams import owners

router = Router(tags=["challenges"])

Name = Annotated[str, Field(max_length=100, pattern=r"^[\w.:/-]+$")]
Number = Annotated[int, Field(ge=1, lt=2**31)]


class ChallengeIn(Schema):
    game: Name
    bot: Name = Field(description="The name of your bot.")
    version: Number | None = Field(None, description="By default the active one.")
    rival: Name = Field(description="owner/name, house:name, or the name of a bot of yours.")
    rival_version: Number | None = Field(None, description="An earlier one only of your own bot.")
    ladder: Name | None = Field(None, description="The one whose clock and memory to play with.")


@router.post(
    "challenges",
    response={201: FollowedMatchOut},
    auth=rules.TAKE_PART.api,
    summary="Challenge a bot",
)
def challenge(request: HttpRequest, asked: ChallengeIn) -> Status[Match]:
    """Start an unrated match between a bot of yours and any other. Follow it at `matches/ID`."""
    player = signed_in_player(request)
    require_open(asked.game)
    own = _version(_bot(asked.game, asked.bot, player), asked.version)
    rival = _version(_bot(asked.game, asked.rival, player), asked.rival_version)
    ladder = challenging.ladders_of(asked.game).filter(slug=asked.ladder).first()
    if asked.ladder and not ladder:
        raise ValidationError(f"ladder: {asked.ladder} is not an open ladder of this game.")
    return Status(201, challenging.challenge(player, own, rival, ladder))


def _bot(game: str, full_name: str, player: Player) -> Bot:
    owner, name = split_bot_name(full_name, owners.own_name(player))
    bot = Bot.objects.named(owner, name).filter(game=game).first()
    if bot is None:
        raise ValidationError(
            f"There is no bot {full_name!r} in this game. Write owner/name or house:name."
        )
    return bot


def _version(bot: Bot, number: int | None) -> Version:
    if number is None:
        return challenging.active_version(bot)
    version = bot.versions.filter(number=number).first()
    if version is None:
        raise ValidationError(f"{bot} has no version {number}.")
    return version
