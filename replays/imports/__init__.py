"""Importing files of records, and exports, as jobs. See docs/import-export.md."""
