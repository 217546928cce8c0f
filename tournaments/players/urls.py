from allauth.account import views as allauth
from django.urls import path

from tournaments.players import class_views, link_views, mail, sign_up, views
from tournaments.players.forms import SignInForm
from tournaments.players.sign_in import remembering_browser

sign_in = allauth.LoginView.as_view(form_class=SignInForm)

urlpatterns = [
    path("accounts/signup/", remembering_browser(sign_up.SignUp.as_view()), name="account_signup"),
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
of_a_space = [
    path("accounts/invitations/", sign_up.invitations, name="invitations"),
    path(
        "accounts/invitations/<int:invitation_id>/revoke/",
        sign_up.revoke_invitation,
        name="revoke-invitation",
    ),
    path("classes/", class_views.class_lists, name="class-lists"),
    path("classes/import/", class_views.confirm_import, name="confirm-import"),
    path("classes/<int:class_id>/", class_views.class_page, name="class"),
    path("classes/<int:class_id>/slips/", class_views.slips, name="class-slips"),
    path("classes/<int:class_id>/players.csv", class_views.class_csv, name="class-csv"),
    path("accounts/<int:player_id>/link/", link_views.password_link, name="password-link"),
]
