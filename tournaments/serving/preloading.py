"""What the supervisor loads before it forks, so that its processes share one copy."""

import os
from contextlib import suppress
from importlib import import_module

from django.conf import settings
from django.template.loader import get_template
from django.urls import reverse

from tournaments.celery import app
from tournaments.jobs.sandbox import needs_check, sandbox

# Each of several processes would otherwise import these when it first needs them.
LATE_IMPORTS = [
    "celery.app.amqp",
    "celery.app.control",
    "celery.apps.beat",
    "celery.apps.worker",
    "celery.backends.base",
    "celery.concurrency.prefork",
    "celery.events",
    "celery.worker.components",
    "celery.worker.strategy",
    "kombu.transport.redis",
    "engine.rating.fit",
    "scipy.linalg",  # these two for the fit of a large ladder
    "scipy.sparse",
    "scipy.special",  # for tournaments' pages
]


def load_tasks() -> None:
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load the whole site
    app.loader.init_worker()
    app.finalize()
    for module in LATE_IMPORTS:
        import_module(module)


def load_sandbox() -> None:
    with suppress(Exception):  # each worker then tries for itself, and tells what is wrong
        sandbox().check()
        needs_check.clear()


def load_pages() -> None:
    reverse("home")  # compiles every address
    if settings.SIGN_ON:
        import_module("tournaments.sign_on.protocol")
    for file in settings.TEMPLATES_FOLDER.rglob("*.html"):
        get_template(str(file.relative_to(settings.TEMPLATES_FOLDER)))
