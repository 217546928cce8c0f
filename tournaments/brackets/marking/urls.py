from django.urls import include, path

from tournaments.brackets.marking import check_views, views

of_a_person = [
    path("", views.person, name="mark"),
    path("override/", views.override, name="override-mark"),
    path("undo-override/", views.undo_override, name="undo-override"),
    path("again/", views.mark_again, name="mark-again"),
    path("time/", views.give_time, name="give-time"),
]
urlpatterns = [
    path("mark/", views.own_mark, name="own-mark"),
    path("check/", check_views.page, name="band-check"),
    path("manage/release/", views.release, name="release-marks"),
    path("marks/<int:player_id>/", include(of_a_person)),
]
