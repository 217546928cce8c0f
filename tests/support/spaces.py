from tournaments.spaces.models import Space, Visibility
from tournaments.spaces.models.space import FIRST_SPACE_ID


def first_space():
    """The first space as its migration makes it, without asking the database."""
    return Space(pk=FIRST_SPACE_ID, slug="main", name="Monkey Arena", visibility=Visibility.PUBLIC)


def make_space(slug="course", *members, **fields):
    """A space for members only, with no house bots or ladders."""
    space = Space.objects.create(slug=slug, **{"name": slug.title(), **fields})
    for player in members:
        space.memberships.create(player=player)
    return space
