"""Recognise an analysis file, without loading what it takes to open one."""

from core.reading.source import Source

MANIFEST = "analysis.json"


def is_analysis_file(source: Source) -> bool:
    return source.data.startswith(MANIFEST.encode(), 30) or source.name.endswith(".foldline")
