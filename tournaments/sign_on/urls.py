from django.urls import path

from tournaments.players.sign_in import remembering_browser
from tournaments.sign_on import newcomers, views

urlpatterns = [
    path("accounts/sign-on/", views.start, name="sign-on"),
    path("accounts/sign-on/callback/", views.callback, name="sign-on-callback"),
    path("accounts/sign-on/new/", newcomers.new_account, name="sign-on-newcomer"),
    path(
        "accounts/sign-on/old/",
        remembering_browser(newcomers.old_account),
        name="sign-on-old-account",
    ),
    path("accounts/sign-on/connection/", views.connection, name="sign-on-connection"),
]
