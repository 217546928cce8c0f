from django.urls import include, path

from tournaments.similarity import views

of_one = [
    path("", views.report, name="similarity"),
    path("<int:first>/<int:second>/", views.pair, name="similar-pair"),
    path("update/", views.update, name="update-similarity"),
    path("handouts/", views.hand_out, name="add-handout"),
    path("handouts/<int:handout_id>/remove/", views.remove_handout, name="remove-handout"),
]
urlpatterns = [path("tournaments/<slug:slug>/similarity/", include(of_one))]
