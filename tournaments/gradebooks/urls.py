from django.urls import path, re_path

from tournaments.gradebooks import views

urlpatterns = [
    path("tournaments/<slug:slug>/marks/", views.overview, name="marks"),
    path("tournaments/<slug:slug>/gradebook/", views.gradebook, name="gradebook"),
    re_path(
        r"^tournaments/(?P<slug>[-\w]+)/marks\.(?P<extension>csv|xlsx)$",
        views.sheet,
        name="mark-sheet",
    ),
]
