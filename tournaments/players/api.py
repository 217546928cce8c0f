from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from tournaments.players.authentication import signed_in_player
from tournaments.players.models import Player, Token, digest_of
from tournaments.web.api_paging import ById

router = Router(tags=["account"])


class PlayerOut(Schema):
    name: str = Field(alias="username")
    staff: bool = Field(alias="is_staff")


class TokenIn(Schema):
    label: str = Field(description="Where you will use it, such as “laptop”.")


class TokenOut(Schema):
    id: int
    label: str
    created_at: datetime


class NewTokenOut(TokenOut):
    token: str = Field(description="Shown only now.")


@router.get("me", response=PlayerOut, summary="Read your account")
def me(request: HttpRequest) -> Player:
    return signed_in_player(request)


@router.get("tokens", response=list[TokenOut], summary="List your tokens")
@paginate(ById)
def tokens(request: HttpRequest) -> QuerySet[Token]:
    return signed_in_player(request).tokens.all()


@router.post("tokens", response={201: NewTokenOut}, summary="Make a token")
def make_token(
    request: HttpRequest, body: TokenIn, response: HttpResponse
) -> Status[dict[str, object]]:
    player, label = signed_in_player(request), body.label.strip()
    Token(player=player, label=label).clean_fields(exclude=["digest"])
    secret = Token.objects.issue(player, label)
    response["Cache-Control"] = "no-store"
    stored = Token.objects.values(*TokenOut.model_fields).get(digest=digest_of(secret))
    return Status(201, {**stored, "token": secret})


@router.delete("tokens/{int:token_id}", response={204: None}, summary="Revoke a token")
def revoke_token(request: HttpRequest, token_id: int) -> None:
    get_object_or_404(signed_in_player(request).tokens, pk=token_id).delete()
