"""Where URLs come from: search APIs, feeds and sitemaps, and the pages of sites themselves."""
