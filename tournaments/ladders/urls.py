from django.urls import path

from tournaments.ladders.views import bots, correcting, leaderboards, managing

LADDER = "ladders/<slug:slug>/"
BOT = "bots/<slug:game>/<owner>/<name>/"

urlpatterns = [
    path("ladders/", leaderboards.first_ladder, name="ladders"),
    path("new-ladder/", managing.new, name="new-ladder"),
    path(LADDER, leaderboards.ladder, name="ladder"),
    path(f"{LADDER}leaderboard.csv", leaderboards.spreadsheet, name="ladder-csv"),
    path(f"{LADDER}surprises/", correcting.surprises, name="ladder-surprises"),
    path(f"{LADDER}close/", managing.close, name="ladder-close"),
    path(f"{LADDER}end-final/", managing.end_final, name="ladder-end-final"),
    *(
        path(f"{LADDER}{button}/", managing.press, {"button": button}, name=f"ladder-{button}")
        for button in managing.BUTTONS
    ),
    path(BOT, bots.bot, name="bot"),
    path(f"{BOT}resume/", bots.resume, name="resume-bot"),
    path(f"{BOT}v<int:number>/go-back/", bots.go_back, name="go-back"),
    path(f"{BOT}disqualify/", correcting.disqualify, name="disqualify"),
    path("corrections/", correcting.listing, name="corrections"),
    path("corrections/<int:pk>/undo/", correcting.undo_disqualification, name="requalify"),
    path("matches/<int:match_id>/void/", correcting.void, name="void"),
    path("matches/<int:match_id>/void/undo/", correcting.undo_void, name="undo-void"),
]
