from django.urls import URLPattern, URLResolver, include, path, re_path

from tournaments.brackets import control_views, entry_views, staff_views, views

ENTRANT = "entrants/<int:bot_id>"

for_staff = [
    path("", staff_views.manage, name="manage-tournament"),
    path("set-up/", staff_views.edit, name="edit-tournament"),
    path("delete/", staff_views.delete, name="delete-tournament"),
    path("do/<slug:action>/", control_views.control, name="control-tournament"),
    path("entrants/", staff_views.change_entrants, name="change-entrants"),
    path("entrants/add/", staff_views.add_entrants, name="add-entrants"),
    path(
        f"{ENTRANT}/disqualify/", staff_views.remove, {"disqualified": True}, "disqualify-entrant"
    ),
    path(f"{ENTRANT}/withdraw/", staff_views.remove, {"disqualified": False}, "withdraw-entrant"),
    path("classes/remove/", staff_views.remove_class, name="remove-class"),
    path("kept-names/erase/", staff_views.erase_kept_names, name="erase-kept-names"),
    path("extension/", staff_views.extend, name="extend-entry"),
    path("matches/<int:match_id>/replay/", staff_views.replay, name="replay-match"),
]
of_one: list[URLPattern | URLResolver] = [
    path("", views.tournament, name="tournament"),
    path("projector/", views.projector, name="tournament-projector"),
    path("invitation/<slug:code>/", entry_views.invitation, name="tournament-invitation"),
    path("enter/", entry_views.enter, name="enter-tournament"),
    path("withdraw/", entry_views.withdraw, name="withdraw-from-tournament"),
    re_path(
        r"^(?P<name>standings|results)\.(?P<extension>csv|json)$",
        views.sheet,
        name="tournament-sheet",
    ),
    path("sources.zip", views.sources, name="tournament-sources"),
    path("tournament.jsonl.gz", views.history, name="tournament-history"),
    path("manage/", include(for_staff)),
]
urlpatterns = [
    path("tournaments/", views.tournaments, name="tournaments"),
    path("tournaments/new/", staff_views.new, name="new-tournament"),
    path("tournaments/<slug:slug>/", include(of_one)),
]
