"""Importing files of records, and exports, as jobs. See docs/api/import-export.md."""
