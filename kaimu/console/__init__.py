"""The web console: pages for operators and reviewers, and an API and metrics for machines."""
