"""The API's description of itself: its OpenAPI document, and the page that shows it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from tournaments.players.authentication import without_token
from tournaments.spaces.rules import Level, RuleToken

TOKEN = {"type": "http", "scheme": "bearer", "description": "Make one on your account page."}
ERROR = {
    "type": "object",
    "properties": {"detail": {"type": "string", "description": "A sentence with the cause."}},
    "required": ["detail"],
}
ERROR_RESPONSE = {
    "description": "Any error. A 429 has Retry-After, in seconds.",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
}


class DescribedAPI(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        return _Document(self, self.get_root_path({}))


class _Document(OpenAPISchema):
    """The OpenAPI document.

    It adds what Ninja leaves out: errors, and which routes need no token.
    """

    def operation_details(self, operation: Operation) -> dict[str, Any]:
        details = super().operation_details(operation)
        details["responses"]["default"] = ERROR_RESPONSE
        for auth in operation.auth_callbacks:
            if isinstance(auth, RuleToken) and auth.rule.least > Level.MEMBER:
                details["summary"] += f" ({auth.rule.least.name.lower()})"
        return details

    def operation_security(self, operation: Operation) -> list[dict[str, Any]]:
        with_token: dict[str, Any] = {"token": []}
        return [with_token, {}] if without_token in operation.auth_callbacks else [with_token]

    def get_components(self) -> dict[str, Any]:
        return {"schemas": {**self.schemas, "Error": ERROR}, "securitySchemes": {"token": TOKEN}}


class SiteDocs(DocsBase):
    """The Swagger UI that Ninja ships, inside the site's own frame."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        return render(request, "pages/api.html")
