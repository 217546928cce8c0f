from django.urls import URLPattern, URLResolver, include, path, re_path

from tournaments.brackets.views import controls, entering, public, staff

ENTRANT = "entrants/<int:bot_id>"

for_staff = [
    path("", staff.manage, name="manage-tournament"),
    path("set-up/", staff.edit, name="edit-tournament"),
    path("delete/", staff.delete, name="delete-tournament"),
    path("do/<slug:action>/", controls.control, name="control-tournament"),
    path("entrants/", staff.change_entrants, name="change-entrants"),
    path("entrants/add/", staff.add_entrants, name="add-entrants"),
    path(f"{ENTRANT}/disqualify/", staff.remove, {"disqualified": True}, "disqualify-entrant"),
    path(f"{ENTRANT}/withdraw/", staff.remove, {"disqualified": False}, "withdraw-entrant"),
    path("classes/remove/", staff.remove_class, name="remove-class"),
    path("kept-names/erase/", staff.erase_kept_names, name="erase-kept-names"),
    path("extension/", staff.extend, name="extend-entry"),
    path("matches/<int:match_id>/replay/", staff.replay, name="replay-match"),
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
    path("manage/", include(for_staff)),
]
urlpatterns = [
    path("tournaments/", public.tournaments, name="tournaments"),
    path("tournaments/new/", staff.new, name="new-tournament"),
    path("tournaments/<slug:slug>/", include(of_one)),
]
