from tournaments.celery import app
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import Queue
from tournaments.ladders.scheduling import top_up
from tournaments.reviews.making import make_review
from tournaments.reviews.models import Review
from tournaments.reviews.turns import release_reviews
from tournaments.spaces.current import everywhere


@app.task(name=Queue.REVIEWS.value)
def review_game(review_id: int) -> None:
    work_on(Review, review_id, make_review)
    with everywhere():
        is_last_of_batch = not Review.objects.queued().exists()
    if is_last_of_batch:
        top_up()  # first, so that a worker counts as free only if no match wants it
        release_reviews()


@app.task
def tend_reviews() -> None:
    release_reviews()
