"""What the commands that run and watch crawls have in common."""
