"""Says what happened to each place on a page, and when: it opened, closed or moved."""
