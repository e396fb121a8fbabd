"""Entity activities: who did what and when, with where, why, what for and how."""
