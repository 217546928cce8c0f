from django.urls import path

from tournaments.submissions import views

VERSION = "bots/<slug:game>/<owner>/<name>/v<int:number>/"

urlpatterns = [
    path("upload/", views.upload, name="upload"),
    path(VERSION, views.version, name="version"),
    path(f"{VERSION}source.zip", views.source, name="source"),
]
