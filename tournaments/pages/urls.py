from django.urls import path

from tournaments.pages import guides, views, wheel

urlpatterns = [
    path("", views.home, name="home"),
    path("account/", views.account, name="account"),
    path("docs/", guides.contents, name="manual"),
    path("docs/<path:name>", guides.docs, name="docs"),
    path("tools/", guides.tools, name="tools"),
    path(f"tools/{wheel.FILENAME}", guides.tools_wheel, name="tools-wheel"),
    path("healthz", views.health, name="health"),
]
