from django.urls import path

from tournaments.erasure.restored import restored_accounts
from tournaments.erasure.views import delete_account

urlpatterns = [
    path("accounts/restored/", restored_accounts, name="restored-accounts"),
    path("accounts/<int:player_id>/delete/", delete_account, name="delete-account"),
]
