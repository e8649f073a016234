"""The one file format of exports and case files. Nothing here touches the database. See docs/import-export.md."""
