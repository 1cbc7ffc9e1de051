"""A column's cells as labels: `01` and `1` differ, but `1.0` is `1`."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints

_DECIMAL = re.compile(r"[-+]?(?:0|[1-9]\d*)[.,]\d*(?:[eE][-+]\d\d)?")
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True, eq=False)
class Labels:
    levels: tuple[str, ...]
    """Sorted; by value if all are numbers."""
    codes: Ints
    """Each row's place in `levels`, or −1 where it is missing."""

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]

    @property
    def numbers(self) -> Floats | None:
        return np.array(self.levels, dtype=np.float64) if _all_numbers(self.levels) else None

    def among(self, rows: Ints) -> "Labels":
        """The labels of some rows, without the levels that they lack."""
        used = Labels(self.levels, self.codes[rows])
        counts = used.counts
        return used.renamed([name if counts[i] else None for i, name in enumerate(self.levels)])

    def renamed(self, names: Sequence[str | None]) -> "Labels":
        """Each level under a new name. Levels given one name merge; None makes a level missing."""
        levels = sorted({name for name in names if name is not None})
        if _all_numbers(levels):
            levels.sort(key=float)
        return Labels(tuple(levels), _recoded(self.codes, names, levels))

    def spelled_as(self, spellings: Sequence[str], any_case: bool) -> "Labels":
        """Each level that is not among `spellings`, as the first of them that is like it."""
        known, alike = set(spellings), {likeness(name): name for name in reversed(spellings)}
        return self.renamed(
            [
                alike.get(likeness(level), level)
                if level not in known and (any_case or _DECIMAL.fullmatch(level))
                else level
                for level in self.levels
            ]
        )

    def merged(self) -> "Labels":
        """Labels that are alike, under their commonest spelling."""
        rarest_first = [self.levels[i] for i in np.argsort(self.counts, kind="stable")]
        return self.spelled_as(list({likeness(name): name for name in rarest_first}.values()), True)

    def codes_in(self, levels: Sequence[str]) -> Ints:
        """Each row's place among other levels, or −1 where it is missing or not one of them."""
        return _recoded(self.codes, self.levels, levels)


def labels_of(text: Any, numbers: Floats, missing: Bools) -> Labels:
    codes = np.full(len(missing), -1, dtype=np.int32)
    if text is None:
        values, codes[~missing] = np.unique(numbers[~missing], return_inverse=True)
        return Labels(tuple(repr(v + 0.0).removesuffix(".0") for v in values.tolist()), codes)
    encoded = text.filter(~missing).combine_chunks().dictionary_encode()
    codes[~missing] = encoded.indices.to_numpy()
    cells = [unicodedata.normalize("NFC", cell.strip()) for cell in encoded.dictionary.to_pylist()]
    return Labels(tuple(cells), codes).renamed([_label(cell) for cell in cells])


def _label(cell: str) -> str:
    if not _DECIMAL.fullmatch(cell):
        return cell
    cell = cell.replace(",", ".")
    if float(cell).is_integer():
        return f"{Decimal(cell):.0f}"
    return repr(float(cell)) if "e" in cell.lower() else cell


def likeness(label: str) -> str:
    """The same for labels that may be meant as one: `Aa` and `AA`, or `0.5` and `0.50`."""
    return label.rstrip("0") if _DECIMAL.fullmatch(label) else label.casefold()


def _recoded(codes: Ints, old: Sequence[str | None], new: Sequence[str]) -> Ints:
    place: dict[str | None, int] = {name: i for i, name in enumerate(new)}
    return np.array([*(place.get(name, -1) for name in old), -1], dtype=np.int32)[codes]


def _all_numbers(levels: Sequence[str]) -> bool:
    return all(_PLAIN_NUMBER.fullmatch(level) for level in levels)
