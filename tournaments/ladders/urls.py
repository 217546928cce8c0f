from django.urls import path

from tournaments.ladders import views

urlpatterns = [
    path("ladders/", views.first_ladder, name="ladders"),
    path("ladders/<slug:slug>/", views.ladder, name="ladder"),
    path("bots/<slug:game>/<owner>/<name>/", views.bot, name="bot"),
]
