"""The API: each app's router, under one set of rules for tokens, limits and errors."""

from tournaments.api.docs import DescribedAPI, SiteDocs
from tournaments.api.limits import RequestsPerMinute
from tournaments.brackets.api import router as brackets
from tournaments.brackets.marking.api import router as marking
from tournaments.brackets.marking.check_views import router as band_checks
from tournaments.challenges.api import router as challenges
from tournaments.gradebooks.api import router as gradebooks
from tournaments.ladders.api import router as ladders
from tournaments.matches.api import router as matches
from tournaments.members.api import router as members
from tournaments.members.teams.api import router as teams
from tournaments.notices.api import router as notices
from tournaments.organising.api import router as spaces
from tournaments.organising.watch_links import router as watch_links
from tournaments.pages.api import router as reports
from tournaments.pages.board import router as deadlines
from tournaments.pages.games import router as games
from tournaments.players.api import router as players
from tournaments.players.authentication import SIGNED_IN
from tournaments.reviews.api import router as reviews
from tournaments.similarity.api import router as similarity
from tournaments.submissions.api import router as submissions
from tournaments.tables.api import router as tables
from tournaments.web import api_errors

api = DescribedAPI(
    title="Monkey Arena",
    version="1",
    description=(
        "On a server with several spaces, the routes under `/api/v1/` are those of the first. "
        "Put `spaces/SLUG/` after `/api/v1/` for the same route in another, as in "
        "`/api/v1/spaces/SLUG/ladders`. `/api/v1/spaces/SLUG/openapi.json` lists those."
    ),
    urls_namespace="api",
    docs=SiteDocs(),
    auth=SIGNED_IN,
    throttle=RequestsPerMinute(),
    parser=api_errors.StorableText(),
)
api_errors.add_handlers(api)
ROUTERS = [players, games, submissions, reports, matches, challenges, ladders, band_checks]
# In this order, or brackets would take marks.json and marks.csv for its own sheets.
ROUTERS += [gradebooks, marking, brackets, tables, reviews]
for router in [*ROUTERS, similarity, notices, deadlines, spaces, watch_links, members, teams]:
    api.add_router("", router)
