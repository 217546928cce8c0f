from django.urls import path

from tournaments.operations import views

urlpatterns = [
    path("operations/", views.status, name="operations"),
    path("operations/retry/", views.retry, name="retry-jobs"),
    path("metrics", views.metrics, name="metrics"),
]
