from django.urls import path

from tournaments.members import sign_up
from tournaments.members.teams import views as teams
from tournaments.members.views import classes, invitations, joining, links, log, members
from tournaments.players.sign_in import remembering_browser

of_the_server = [
    path("accounts/signup/", remembering_browser(sign_up.SignUp.as_view()), name="account_signup"),
    path("invitation/<str:code>/", joining.invitation, name="invitation"),
    path("join/<str:code>/own-account/", joining.take_place, name="take-place"),
]
urlpatterns = [
    path("members/", members.members, name="members"),
    path("members/<str:username>/", members.member, name="member"),
    path("members/<str:username>/remove/", members.remove, name="remove-member"),
    path("teams/", teams.teams, name="teams"),
    path("teams/<str:name>/", teams.team, name="team"),
    path("teams/<str:name>/remove/", teams.remove, name="remove-team"),
    path("team-rules/", teams.team_rules, name="team-rules"),
    path("team/", teams.own_team, name="own-team"),
    path("team/leave/", teams.leave, name="leave-team"),
    path("leave/", members.leave, name="leave-space"),
    path("log/", log.changes, name="space-log"),
    path("accounts/<int:player_id>/link/", links.password_link, name="password-link"),
    path("accounts/invitations/", invitations.invitations, name="invitations"),
    path(
        "accounts/invitations/<int:invitation_id>/revoke/",
        invitations.revoke,
        name="revoke-invitation",
    ),
    path("classes/", classes.class_lists, name="class-lists"),
    path("classes/import/", classes.confirm_import, name="confirm-import"),
    path("classes/<int:class_id>/", classes.class_page, name="class"),
    path("classes/<int:class_id>/edit/", classes.edit, name="edit-class"),
    path("classes/<int:class_id>/delete/", classes.delete, name="delete-class"),
    path("classes/<int:class_id>/slips/", classes.slips, name="class-slips"),
    path("classes/<int:class_id>/players.csv", classes.class_csv, name="class-csv"),
]
