"""Jobs that survive lost messages, doubled messages and killed workers. See docs/contributing/jobs.md."""
