from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import URLResolver, include, path

from tournaments.api import api
from tournaments.members import urls as members
from tournaments.notices import urls as notices
from tournaments.organising import urls as organising
from tournaments.pages import urls as pages

# Django's own admin sign-in has no rate limit.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = "Monkey Arena admin"

# These have one address, whichever space links to them.
of_the_server = [
    path("", include(pages.of_the_server)),
    path("", include("tournaments.players.urls")),
    path("", include(members.of_the_server)),
    path("", include("tournaments.sign_on.urls")),
    path("", include(notices.of_the_server)),
    path("", include("tournaments.operations.urls")),
    path("", include("tournaments.erasure.urls")),
    path("", include(organising.of_the_server)),
    path("admin/", admin.site.urls),
]
of_a_space = [
    path("", include("tournaments.pages.urls")),
    path("", include("tournaments.members.urls")),
    path("", include(notices)),
    path("", include("tournaments.submissions.urls")),
    path("", include("tournaments.matches.urls")),
    path("", include("tournaments.ladders.urls")),
    path("", include("tournaments.brackets.urls")),
    path("", include("tournaments.similarity.urls")),
    path("", include("tournaments.gradebooks.urls")),
    path("", include("tournaments.challenges.urls")),
    path("", include("tournaments.tables.urls")),
    path("", include("tournaments.reviews.urls")),
    path("", include(organising)),
]
# The first space serves these to anyone, and even while the database is down.
needing_no_space = [*of_the_server, path("", include(pages.guide_pages))]
api_urls = api.urls


def patterns(space: str) -> list[URLResolver]:
    """All addresses, with those of a space under this prefix."""
    return [path(space, include(of_a_space)), *of_the_server, path(f"api/v1/{space}", api_urls)]


urlpatterns = patterns("")
