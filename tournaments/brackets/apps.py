from django.apps import AppConfig


class BracketsConfig(AppConfig):
    name = "tournaments.brackets"
    verbose_name = "Tournaments"
