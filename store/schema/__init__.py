"""The tables. Each module here has an Alembic revision in store/migrations/versions."""
