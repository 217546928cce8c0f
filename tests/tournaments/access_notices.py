"""The access table's announcement, and the owner's notice and links, in the current space."""

from tournaments.notices import subscribing
from tournaments.notices.models import Announcement, Kind, Notice, Subscription
from tournaments.players.models import Player


def add_notices(world, owner, **_):
    announcement = Announcement.objects.create(title="Welcome")
    notice = Notice.objects.create(
        player=owner, kind=Kind.BOT, topic="a test", text="secret-notice", path="/docs/"
    )
    subscription, _ = Subscription.objects.get_or_create(player=owner, defaults={"kinds": ["bot"]})
    world.names |= {
        "announcement": announcement.pk,
        "notice": notice.pk,
        "stop_mail": subscription.stop_code,
        "confirm_mail": subscribing.new_code(Player.objects.get(pk=owner.pk)),
    }
    world.secrets["secret-notice"] = "self"
