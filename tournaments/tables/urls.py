from django.urls import path

from tournaments.tables import views

urlpatterns = [
    path("play/", views.play, name="play"),
    path("play/games/", views.table_list, name="tables"),
    path("play/<int:table_id>/", views.table, name="table"),
    path("play/<int:table_id>/moves", views.moves, name="table-moves"),
    path("play/<int:table_id>/abandon/", views.abandon, name="table-abandon"),
    path("play/<int:table_id>/frames.json", views.frames, name="table-frames"),
    path("play/<int:table_id>/record.jsonl", views.record, name="table-record"),
]
