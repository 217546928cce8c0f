from django.conf import settings
from django.urls import path
from django.views.generic import RedirectView

from tournaments.pages import games, guides, views
from tournaments.serving.health import health

guide_pages = [
    path("docs/", guides.contents, name="manual"),
    path("docs/<path:name>", guides.docs, name="docs"),
    path("tools/", guides.tools, name="tools"),
    path("tools/<str:name>", guides.tools_file, name="tools-file"),
]
urlpatterns = [
    path("", views.home, name="home"),
    path("account/", views.account, name="account"),
    path("games/", games.game_list, name="games"),
    path("games/<slug:slug>/retire/", games.retire, name="retire-game"),
    path("games/<slug:slug>/bring-back/", games.bring_back, name="bring-back-game"),
    *guide_pages,
]
of_the_server = [
    # Browsers ask for this by themselves when they have no other icon.
    path("favicon.ico", RedirectView.as_view(url=f"{settings.STATIC_URL}monkey.svg")),
    path("healthz", health, name="health"),
]
