"""The memory to claim for a stage of an analysis, from the size of what it is given.

Readers and fits claim more once they know a table's shape: see `core.limits`.
"""

from core.discriminant.predictions import MOST_CELLS
from core.limits import BYTES_PER_CELL, MEGABYTE
from core.reading.source import Source
from core.settings.classification import DiscriminantSettings
from core.stats.moments import Partition

BYTES_PER_FILE_BYTE = 7
NUMBERS_PER_ROW = 4
"""That a prediction keeps."""
COPIES = 3
"""Of each large array: the result, and the temporaries on the way to it."""


def footprint(arguments: tuple[object, ...]) -> int:
    match arguments:
        case (Source() as source, *_):
            return max(BYTES_PER_FILE_BYTE * len(source.data), BYTES_PER_CELL * _cells(source.data))
        case (Partition() as partition, DiscriminantSettings() as settings, *_):
            (rows, width), classes = partition.data.x.shape, partition.data.class_count
            covariances = 1 if settings.alpha == 0 else classes
            scores = min(rows * classes, MOST_CELLS) + NUMBERS_PER_ROW * rows
            numbers: int = rows * width + scores + covariances * min(rows, width) ** 2
            return COPIES * 8 * numbers
    return 0


def _cells(text: bytes) -> int:
    """Judged by the separators at its start."""
    start = text[:MEGABYTE]
    return sum(map(start.count, b",;|\t\n")) * len(text) // max(len(start), 1)
