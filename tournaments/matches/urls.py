from django.urls import path

from tournaments.matches import views

urlpatterns = [
    path("matches/", views.match_list, name="matches"),
    path("matches/<int:match_id>/", views.match, name="match"),
    path("matches/<int:match_id>/records.jsonl", views.records, name="records"),
    path("bots/<slug:game>/<owner>/<name>/matches/", views.match_list, name="bot-matches"),
]
