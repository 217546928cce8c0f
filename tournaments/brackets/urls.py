from django.urls import URLPattern, URLResolver, include, path, re_path

from tournaments.brackets.views import controls, entering, managing, public

ENTRANT = "entrants/<int:bot_id>"

for_organisers = [
    path("", managing.manage, name="manage-tournament"),
    path("set-up/", managing.edit, name="edit-tournament"),
    path("delete/", managing.delete, name="delete-tournament"),
    path("do/<slug:action>/", controls.control, name="control-tournament"),
    path("entrants/", managing.change_entrants, name="change-entrants"),
    path("entrants/add/", managing.add_entrants, name="add-entrants"),
    path(f"{ENTRANT}/disqualify/", managing.remove, {"disqualified": True}, "disqualify-entrant"),
    path(f"{ENTRANT}/withdraw/", managing.remove, {"disqualified": False}, "withdraw-entrant"),
    path("classes/remove/", managing.remove_class, name="remove-class"),
    path("kept-names/erase/", managing.erase_kept_names, name="erase-kept-names"),
    path("extension/", managing.extend, name="extend-entry"),
    path("matches/<int:match_id>/replay/", managing.replay, name="replay-match"),
]
of_one: list[URLPattern | URLResolver] = [
    path("", public.tournament, name="tournament"),
    path("projector/", public.projector, name="tournament-projector"),
    path("invitation/<slug:code>/", entering.invitation, name="tournament-invitation"),
    path("enter/", entering.enter, name="enter-tournament"),
    path("withdraw/", entering.withdraw, name="withdraw-from-tournament"),
    re_path(
        r"^(?P<name>standings|results)\.(?P<extension>csv|json)$",
        public.sheet,
        name="tournament-sheet",
    ),
    path("sources.zip", public.sources, name="tournament-sources"),
    path("tournament.jsonl.gz", public.history, name="tournament-history"),
    path("", include("tournaments.brackets.marking.urls")),
    path("manage/", include(for_organisers)),
]
urlpatterns = [
    path("tournaments/", public.tournaments, name="tournaments"),
    path("tournaments/new/", managing.new, name="new-tournament"),
    path("tournaments/<slug:slug>/", include(of_one)),
]
