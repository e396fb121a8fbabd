"""The Celery application for Celery's own tools, as in `celery -A workers.app flower`."""

from workers.settings import load_settings
from workers.worker import make_app

app = make_app(load_settings())
