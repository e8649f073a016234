"""Celery and background jobs."""
