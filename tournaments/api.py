"""The API's routers, and its one error shape: {"detail": "a sentence"}."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI, errors

from tournaments.brackets.api import router as brackets
from tournaments.ladders.api import router as ladders
from tournaments.matches.api import router as matches
from tournaments.players.authentication import SIGNED_IN
from tournaments.submissions.api import router as submissions

api = NinjaAPI(title="Monkey Arena", version="1", urls_namespace="api", auth=SIGNED_IN)
for router in (submissions, matches, ladders, brackets):
    api.add_router("", router)


def error_response(status: int, detail: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status)


@api.exception_handler(errors.AuthenticationError)
def unknown_token(request: HttpRequest, error: Exception) -> HttpResponse:
    return error_response(401, "This needs a valid API token. Make one on your account page.")


@api.exception_handler(PermissionDenied)
def forbidden(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return error_response(403, str(error))


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return error_response(404, str(error))


@api.exception_handler(ValidationError)
def refused(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return error_response(422, " ".join(error.messages))


@api.exception_handler(errors.ValidationError)
def malformed(request: HttpRequest, error: errors.ValidationError) -> HttpResponse:
    problems = [f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors]
    return error_response(422, " ".join(problems))
