"""The database: frontier, quota, pages, evidence, places, import and export."""
