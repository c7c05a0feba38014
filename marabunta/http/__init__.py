"""The site: the public and admin APIs, the pages, the guide and the metrics."""
