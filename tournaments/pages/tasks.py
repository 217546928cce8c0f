from tournaments.celery import app
from tournaments.pages.accounts.deletion import clear_away
from tournaments.players.models import Player


@app.task
def finish_deletions() -> None:
    if player := Player.objects.exclude(clearing_below=None).order_by("?").first():
        clear_away(player)
