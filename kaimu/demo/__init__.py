"""The whole job, offline, on a small web of invented shops."""
