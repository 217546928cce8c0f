from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path

from tournaments.api import api

# Django's own admin sign-in has no rate limit.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = "Monkey Arena admin"

urlpatterns = [
    path("", include("tournaments.pages.urls")),
    path("", include("tournaments.players.urls")),
    path("", include("tournaments.submissions.urls")),
    path("", include("tournaments.matches.urls")),
    path("", include("tournaments.ladders.urls")),
    path("", include("tournaments.brackets.urls")),
    path("", include("tournaments.challenges.urls")),
    path("", include("tournaments.tables.urls")),
    path("", include("tournaments.operations.urls")),
    path("", include("tournaments.erasure.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", api.urls),
]
