from django.urls import path

from tournaments.matches import views

GAME = "matches/<int:match_id>/games/<int:deal>/<int:leg>"

urlpatterns = [
    path("matches/", views.match_list, name="matches"),
    path("matches/<int:match_id>/", views.match, name="match"),
    path("matches/<int:match_id>/records.jsonl", views.records, name="records"),
    path(f"{GAME}/", views.replay, name="replay"),
    path(f"{GAME}/frames.json", views.frames, name="replay-frames"),
    path("bots/<slug:game>/<owner>/<name>/matches/", views.match_list, name="bot-matches"),
]
