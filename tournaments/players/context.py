from django.conf import settings
from django.http import HttpRequest


def account_options(request: HttpRequest) -> dict[str, object]:
    """What any page needs in order to offer only the ways in that work."""
    return {"signup": settings.SIGNUP, "sends_mail": settings.SENDS_MAIL}
