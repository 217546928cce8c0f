from allauth.account import views as allauth
from django.urls import path

from tournaments.players import link_views, mail, views
from tournaments.players.forms import SignInForm
from tournaments.players.sign_in import remembering_browser

sign_in = allauth.LoginView.as_view(form_class=SignInForm)

urlpatterns = [
    path("accounts/login/", remembering_browser(sign_in), name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/", views.change_password, name="account_change_password"),
    path("accounts/mail/", mail.change_address, name="mail-address"),
    path("accounts/forgotten/", mail.forgotten_password, name="forgotten-password"),
    path(
        "accounts/reset/<uidb64>/<token>/",
        remembering_browser(mail.ResetPassword.as_view()),
        name="reset-password",
    ),
    path("accounts/tokens/", views.tokens, name="tokens"),
    path("accounts/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("join/<str:code>/", remembering_browser(link_views.set_password), name="set-password"),
]
