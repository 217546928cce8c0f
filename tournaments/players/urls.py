from allauth.account import views as allauth
from django.urls import path

from tournaments.players import class_views, link_views, views

# Only those of allauth's pages that need no mail server.
urlpatterns = [
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/", allauth.password_change, name="account_change_password"),
    path("accounts/tokens/", views.tokens, name="tokens"),
    path("accounts/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("classes/", class_views.class_lists, name="class-lists"),
    path("classes/import/", class_views.confirm_import, name="confirm-import"),
    path("classes/<int:class_id>/", class_views.class_page, name="class"),
    path("classes/<int:class_id>/slips/", class_views.slips, name="class-slips"),
    path("classes/<int:class_id>/players.csv", class_views.class_csv, name="class-csv"),
    path("accounts/<int:player_id>/link/", link_views.password_link, name="password-link"),
    path("join/<str:code>/", link_views.set_password, name="set-password"),
]
