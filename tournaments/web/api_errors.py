"""The API's one error shape: {"detail": "a sentence"}."""

import json
import math
import re
from collections.abc import Callable
from typing import Any, TypeVar

from django.core.exceptions import (
    NON_FIELD_ERRORS,
    PermissionDenied,
    RequestDataTooBig,
    ValidationError,
)
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import is_valid_path, reverse
from django.utils.datastructures import MultiValueDict
from ninja import NinjaAPI, errors
from ninja.parser import Parser

View = Callable[[HttpRequest], HttpResponse]
Value = TypeVar("Value")

PREFIX = "/api/"
JSON = "application/json"
RETRY_SECONDS = 60  # after a quota that does not say when it frees
HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")


def error_response(status: int, detail: str, **headers: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)


def token_needed() -> HttpResponse:
    detail = "This needs a valid API token. Make one on your account page."
    return error_response(401, detail, **{"WWW-Authenticate": "Bearer"})


class StorableText(Parser):
    """Refuses, in any field of any route, text that a database would raise an error for."""

    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        return _checked(super().parse_body(request))

    def parse_querydict(
        self, data: MultiValueDict[str, Any], list_fields: list[str], request: HttpRequest
    ) -> dict[str, Any]:
        return _checked(super().parse_querydict(data, list_fields, request))


def _checked(value: Value, field: str = "body") -> Value:
    if isinstance(value, dict):
        for name, item in value.items():
            _checked(item, name)
    elif isinstance(value, list):
        for item in value:
            _checked(item, field)
    elif isinstance(value, str) and "\0" in value:
        raise ValidationError({field: "Null characters are not allowed."})
    elif isinstance(value, str) and HALF_A_CHARACTER.search(value):
        raise ValidationError({field: "Input should be a valid string, with no lone surrogate."})
    return value


def add_handlers(api: NinjaAPI) -> None:
    @api.exception_handler(errors.AuthenticationError)
    def unknown_token(request: HttpRequest, error: Exception) -> HttpResponse:
        return token_needed()

    @api.exception_handler(PermissionDenied)
    def forbidden(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
        return error_response(403, str(error) or "Your account may not do this.")

    @api.exception_handler(Http404)
    def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
        if of_django := re.fullmatch(r"No (\w+) matches the given query\.", str(error)):
            return error_response(404, f"There is no such {of_django[1].lower()}.")
        return error_response(404, str(error) or "There is nothing here.")

    @api.exception_handler(ValidationError)
    def refused(request: HttpRequest, error: ValidationError) -> HttpResponse:
        detail = _in_words(error)
        if getattr(error, "code", None) != "rate":
            return error_response(422, detail)
        seconds = math.ceil((error.params or {}).get("retry_after", RETRY_SECONDS))
        return error_response(429, detail, **{"Retry-After": str(seconds)})

    @api.exception_handler(errors.Throttled)
    def throttled(request: HttpRequest, error: errors.Throttled) -> HttpResponse:
        seconds = math.ceil(error.wait or 0)
        return error_response(429, f"Too many requests this minute. Try again in {seconds} s.")

    @api.exception_handler(errors.ValidationError)
    def malformed(request: HttpRequest, error: errors.ValidationError) -> HttpResponse:
        return error_response(422, " ".join(map(_field_problem, error.errors)))

    @api.exception_handler(errors.HttpError)
    def unreadable(request: HttpRequest, error: errors.HttpError) -> HttpResponse:
        if isinstance(cause := error.__cause__, ValidationError):  # Ninja wraps a parser's errors
            return refused(request, cause)
        if cause:
            detail = f"The body cannot be read as JSON: {str(cause).rstrip('.')}."
            return error_response(error.status_code, detail)
        return error_response(error.status_code, str(error))

    @api.exception_handler(MultiPartParserError)
    def broken_form(request: HttpRequest, error: MultiPartParserError) -> HttpResponse:
        return error_response(400, f"The form cannot be read: {str(error).rstrip('.')}.")

    @api.exception_handler(RequestDataTooBig)
    def too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
        return error_response(413, "The body is too big. Only a bot's file may be large.")


def _in_words(error: ValidationError) -> str:
    if not hasattr(error, "error_dict"):
        return " ".join(error.messages)
    return " ".join(
        message if field == NON_FIELD_ERRORS else f"{field}: {message}"
        for field, messages in error.message_dict.items()
        for message in messages
    )


def _field_problem(problem: dict[str, Any]) -> str:
    field = [part for part in problem["loc"] if isinstance(part, str)][-1]
    return f"{field}: {problem['msg'].rstrip('.')}."


def errors_as_json(view: View) -> View:
    """Middleware that gives this shape to Django's own errors, before or after a route has run."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        failed = request.path.startswith(PREFIX) and response.status_code >= 400
        if failed and not response.get("Content-Type", "").startswith(JSON):
            response.content = json.dumps({"detail": _sentence(request, response)})
            response["Content-Type"], response["Content-Length"] = JSON, len(response.content)
        return response

    return middleware


def _sentence(request: HttpRequest, response: HttpResponse) -> str:
    match response.status_code:
        case 400:
            return "The request cannot be read, or is for a host name that is not this arena's."
        case 404 if request.path.endswith("/") and is_valid_path(request.path.rstrip("/")):
            return "There is no such route. Leave out the slash at the end."
        case 404:
            return f"There is no such route. {reverse('api:openapi-view')} lists them."
        case 405:
            allowed = " or ".join(sorted(response["Allow"].split(", ")))
            return f"This route takes {allowed}, not {request.method}."
        case 500:
            return "Something broke on the arena's side. The error is in its log."
    return f"{response.reason_phrase}."
