"""The site, as a Django app with no models: a module for each screen, with its templates, tags and static files."""
