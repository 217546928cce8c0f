from django.urls import path

from tournaments.pages import views

urlpatterns = [
    path("", views.home, name="home"),
    path("account/", views.account, name="account"),
    path("docs/<path:name>", views.docs, name="docs"),
    path("healthz", views.health, name="health"),
]
