"""Checking a pupil's band before their deadline: the marking's own test, on other deals.

Its matches take their turn as the owner's challenges do. Refusals are ValidationErrors.
"""

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from engine import proof
from engine.banding import Threshold
from engine.formats import TournamentTable
from tournaments.brackets.entry.lineup import gather
from tournaments.brackets.marking.assessing import MatchMaker, deal_scores, next_deals
from tournaments.brackets.marking.people import participant_for
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.models import Absence, BandCheck, CheckBatch, Tournament
from tournaments.brackets.models.checks import BandCheckQuerySet, CheckedBand, CheckTerms
from tournaments.brackets.running.pacing import Pacing
from tournaments.games.known import require_open
from tournaments.jobs.messages import wake_scheduler
from tournaments.jobs.queues import Queue
from tournaments.ladders.disqualified import is_disqualified
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.spaces.current import current_space
from tournaments.submissions import quotas
from tournaments.submissions.models import PASSED, Version, VersionStatus
from tournaments.teams import owners


def checks_of(tournament: Tournament, owner: Player) -> BandCheckQuerySet:
    own = BandCheck.objects.filter(tournament=tournament, owner=owner)
    return own.with_progress().select_related("version__bot__owner").order_by("-pk")


def latest_checks(tournament: Tournament) -> dict[int, BandCheck]:
    """By owner, the newest finished check on today's terms."""
    terms = terms_of(tournament)
    checks = BandCheck.objects.filter(tournament=tournament).select_related("version__bot__owner")
    checks = checks.defer("version__log", "version__reason").order_by("pk")
    return {each.owner_id: each for each in checks if each.findings and each.terms == terms}


def share_of(owner: Player) -> quotas.Share:
    """The owner's checks of the last day, in all tournaments."""
    recent = BandCheck.objects.filter(owner=owner, created_at__gt=timezone.now() - quotas.DAY)
    return quotas.Share(recent.count(), current_space().quota("band_checks_per_day"))


def terms_of(tournament: Tournament) -> CheckTerms:
    """The terms on which it would mark now. A rival that cannot play is not among the `rivals`."""
    scheme = Scheme(tournament)
    if tournament.started_at:
        ready = Version.objects.filter(pk__in=tournament.house_versions, status__in=PASSED)
    else:
        ready = Version.objects.filter(bot__in=scheme.rivals, status=VersionStatus.ACTIVE)
    versions = dict(ready.values_list("bot", "pk"))
    return CheckTerms(
        bands=[CheckedBand(band.name, band.score, str(band.rival)) for band in scheme.bands],
        rivals={str(bot): versions[bot.pk] for bot in scheme.rivals if bot.pk in versions},
        table_size=tournament.table_size,
        match=tournament.terms(),
    )


def version_to_check(tournament: Tournament, player: Player) -> Version:
    """The version of the player's, or their team's, that would be marked if time were up now.

    Organisers and assistants are not marked, and can check their last upload.
    """
    owner = owners.owner_for(player)
    cutoffs = Scheme(tournament).cutoffs(owner.pk)
    is_open = Tournament.objects.taking_uploads().filter(pk=tournament.pk).exists()
    if not is_open or (cutoffs and cutoffs[-1] < timezone.now()):
        raise ValidationError("Your time for uploads is over, so there is nothing to check.")
    working = Version.objects.filter(bot__owner=owner, bot__game=tournament.game)
    working = working.filter(status=VersionStatus.ACTIVE).exclude(is_disqualified())
    working, version = working.order_by("submissions__pk"), None
    if rules.SEE_MARKS.allows(player):
        version = working.last()
    elif tournament.awaits_start:
        entrants = gather(tournament).entrants
        version = next((one.version for one in entrants if one.bot.owner_id == owner.pk), None)
    elif (row := participant_for(tournament, player)) and row.absence != Absence.NOT_ENTERED:
        version = working.last()
    if version is None:
        raise ValidationError("No bot of yours would be marked so far, so there is none to check.")
    return version


def ask(tournament: Tournament, player: Player) -> tuple[BandCheck, bool]:
    """Begin a check, and say whether it is new. A version is checked once on the same terms."""
    require_open(tournament.game)
    version, terms = version_to_check(tournament, player), terms_of(tournament)
    if missing := [name for name in terms.rival_names if name not in terms.rivals]:
        raise ValidationError(f"The rival {missing[0]} cannot play now. Tell the organiser.")
    with transaction.atomic():
        owner = owners.lock_owner_for(player)
        if version.bot.owner_id != owner.pk:
            raise ValidationError("Your team has just changed. Try again.")
        for earlier in checks_of(tournament, owner):
            if earlier.status != "stopped" and (earlier.version, earlier.terms) == (version, terms):
                return earlier, False
            if earlier.is_playing:
                raise ValidationError(f"Wait until the check of {earlier.version} has ended.")
        most = share_of(owner).most
        quotas.require_rate(BandCheck.objects.filter(owner=owner), most, "band check", quotas.DAY)
        check = tournament.checks.create(
            owner=owner, version=version, stored_terms=msgspec.to_builtins(terms)
        )
        _move_on(check)
        wake_scheduler()
    return checks_of(tournament, owner).get(pk=check.pk), True


def count_result(match: Match) -> None:
    """Take in a match if it is part of a check. Call it in the transaction that stores it."""
    # Locked, as the matches against several rivals may end together.
    of_match = BandCheck.objects.filter(batches__match=match)
    if check := of_match.select_for_update(of=["self"]).first():
        batch = check.batches.get(match=match)
        batch.scores = deal_scores(match, check.seed, _table(check, batch))
        batch.save(update_fields=["scores"])
        if not check.batches.filter(scores__isnull=True).exists():
            _move_on(check)


def _move_on(check: BandCheck) -> None:
    """Schedule the check's next matches, or store its band."""
    terms = check.terms
    rivals = [terms.rivals[name] for name in terms.rival_names]
    if Version.objects.filter(pk__in=[check.version_id, *rivals]).exclude(status__in=PASSED):
        return  # it would forfeit, so the check stops here
    thresholds = [Threshold(terms.rival_names.index(b.rival), b.score) for b in terms.bands]
    coming = next_deals(check, thresholds, check.batches.all())
    if not coming:
        check.save(update_fields=["band", "findings"])
        return
    fields = terms.match | {"queue": Queue.CHALLENGES, "payer": check.owner_id}
    pacing = Pacing(check.tournament, [check.version_id], rivals)
    maker = MatchMaker(check.seed, rivals, pacing, fields)
    batches, tables = [], []
    for rival, first_deal, deals in coming:
        batch = CheckBatch(band_check=check, rival=rival, first_deal=first_deal)
        batch.match, seated = maker.make(check.version_id, _table(check, batch), deals)
        batches.append(batch)
        tables.append((batch.match, seated))
    Match.objects.schedule_all(tables)
    CheckBatch.objects.bulk_create(batches)


def _table(check: BandCheck, batch: CheckBatch) -> TournamentTable:
    return proof.marking_table(check.terms.table_size, batch.rival, batch.first_deal)
