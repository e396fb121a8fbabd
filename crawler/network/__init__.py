"""What stands between a URL and the wire: the guard, robots.txt, pacing and the download itself."""
