from tournaments.celery import app
from tournaments.erasure.deletion import remove_traces
from tournaments.players.models import Player


@app.task(name="tournaments.pages.tasks.finish_deletions")  # as messages in Redis name it
def finish_deletions() -> None:
    if player := Player.objects.exclude(clearing_below=None).order_by("?").first():
        remove_traces(player)
