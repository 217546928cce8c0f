"""The web application, for `arena serve` or any WSGI server."""

from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from tournaments.serving.startup import prepare_environment

prepare_environment()
application = get_wsgi_application()
import_module(settings.ROOT_URLCONF)  # loads the views once, before the server forks
