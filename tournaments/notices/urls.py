from django.urls import path

from tournaments.notices import board_views, views

urlpatterns = [
    path("announcements/", board_views.announcements, name="announcements"),
    path("announcements/new/", board_views.write_announcement, name="new-announcement"),
    path("announcements/<int:announcement_id>/", board_views.announcement, name="announcement"),
    path(
        "announcements/<int:announcement_id>/edit/",
        board_views.write_announcement,
        name="edit-announcement",
    ),
    path(
        "announcements/<int:announcement_id>/delete/",
        board_views.delete_announcement,
        name="delete-announcement",
    ),
    path("rules/edit/", board_views.write_rules, name="edit-rules"),
]
of_the_server = [
    path("notices/", views.notices, name="notices"),
    path("notices/<int:notice_id>/open/", views.open_notice, name="open-notice"),
    path("notices/mail/", views.choose_mail, name="choose-mail"),
    path("notices/mail/confirm/<str:code>/", views.confirm_mail, name="confirm-mail"),
    path("notices/mail/stop/<slug:code>/", views.stop_mail, name="stop-mail"),
]
