from django.urls import path

from tournaments.ladders.urls import BOT
from tournaments.matches.urls import GAME
from tournaments.reviews import views

urlpatterns = [
    path(f"{GAME}/review/", views.game, name="review-game"),
    path("play/<int:table_id>/review/", views.table, name="review-table"),
    path(f"{BOT}v<int:number>/review/", views.version, name="review-version"),
]
