from django.urls import path

from tournaments.organising import views, watch_links

of_the_server = [
    path("spaces/", views.space_list, name="spaces"),
    path("spaces/<slug:slug>", views.to_home),
    path("new-space/", views.new, name="new-space"),
    path("watch/<slug:code>/", watch_links.watch, name="watch"),
]
urlpatterns = [
    path("settings/", views.settings, name="settings"),
    path("settings/watch-link/", watch_links.make_on_page, name="make-watch-link"),
    path("settings/watch-link/revoke/", watch_links.revoke_on_page, name="revoke-watch-link"),
    path("settings/archive/", views.archive, name="archive"),
    path("settings/reopen/", views.reopen, name="reopen"),
    path("settings/copy/", views.copy, name="copy"),
    path("settings/export.zip", views.export, name="export"),
    path("settings/erase/", views.erase, name="erase"),
]
