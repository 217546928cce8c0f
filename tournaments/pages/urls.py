from django.urls import path

from tournaments.pages import views

urlpatterns = [
    path("", views.home, name="home"),
    path("account/", views.account, name="account"),
    path("bots/<slug:game>/<owner>/<name>/", views.bot, name="bot"),
    path("docs/<path:name>", views.docs, name="docs"),
    path("healthz", views.health, name="health"),
]
