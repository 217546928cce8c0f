"""The web application, for gunicorn or any other WSGI server."""

from django.core.wsgi import get_wsgi_application

from tournaments.startup import prepare_environment

prepare_environment()
application = get_wsgi_application()
