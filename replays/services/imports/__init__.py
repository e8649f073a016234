"""Importing files of records, and exports, as jobs. See docs/import-export.md."""

from replays.services.imports.job import IMPORT
from replays.services.imports.results import ImportCounts, counts_of
from replays.services.imports.starting import cancel_import, import_here, imports_of, staged_import, start_import

__all__ = [
    "IMPORT",
    "ImportCounts",
    "cancel_import",
    "counts_of",
    "import_here",
    "imports_of",
    "staged_import",
    "start_import",
]
