"""Run by Alembic, inside the transaction that `store.database` opened."""

from alembic import context

from store.migrations.revisions import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"], version_table=VERSION_TABLE, transactional_ddl=True
)
context.run_migrations()
