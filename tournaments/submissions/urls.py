from django.urls import path

from tournaments.submissions import editor_views, limit_views, reference_views, views

BOT = "bots/<slug:game>/<owner>/<name>/"
VERSION = f"{BOT}v<int:number>/"

urlpatterns = [
    path("upload/", views.upload, name="upload"),
    path("editor/", editor_views.from_starter, name="editor"),
    path("limits/", limit_views.limits, name="limits"),
    path("limits/delete-sources/", limit_views.delete_sources, name="delete-sources"),
    path(f"{BOT}retire/", limit_views.retire, name="retire-bot"),
    path("reference-bots/", reference_views.reference_list, name="references"),
    path(f"{BOT}choices/", reference_views.choose, name="reference-choices"),
    path(VERSION, views.version, name="version"),
    path(f"{VERSION}verdict/", views.verdict, name="verdict"),
    path(f"{VERSION}edit/", editor_views.from_version, name="edit-version"),
    path(f"{VERSION}source.zip", views.source, name="source"),
]
