from django.urls import path

from tournaments.challenges import views

urlpatterns = [
    path("bots/<slug:game>/<owner>/<name>/challenge/", views.challenge, name="challenge"),
]
