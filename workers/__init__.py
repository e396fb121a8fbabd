"""The jobs, run in one process or on Celery, and their schedule."""
