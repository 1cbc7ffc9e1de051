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
                if level not in known
                and (any_case or _DECIMAL.fullmatch(level) or _same_word(level, alike))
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
        spelled = self.spelled_as(levels, any_case=False)
        return _recoded(spelled.codes, spelled.levels, levels)


def labels_of(text: Any, missing: Bools) -> Labels:
    codes = np.full(len(missing), -1, dtype=np.int32)
    encoded = (
        (text.filter(~missing) if missing.any() else text).combine_chunks().dictionary_encode()
    )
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
    """The same for labels that may be one: `Aa` and `AA`, `0.5` and `0.50`, `a.` and `a`."""
    if _DECIMAL.fullmatch(label):
        return label.rstrip("0")
    return " ".join(label.casefold().split()).rstrip(".,;:!") or label


def is_case_code(label: str) -> bool:
    """Whether its case may carry meaning, as in the genotype `AaBb`, the unit `mM` or `Sox2`."""
    letters = re.sub(r"[\W_]", "", label.casefold())
    is_word = re.search(r"(?i)(?<![^\W_])([^\W\d_]{3,}|no)(?![^\W_])", label)
    return not is_word or bool(re.fullmatch(r"(?:(.)\1+)+", letters[:20]))


def _same_word(label: str, by_likeness: dict[str, str]) -> bool:
    other = by_likeness.get(likeness(label), "")
    return other.casefold() == label.casefold() and not is_case_code(label)


def case_variants(labels: Labels) -> tuple[tuple[str, str], ...]:
    """Each word that is also written in another case, and its commonest spelling."""
    commonest: dict[str, str] = {}
    words = [labels.levels[i] for i in np.argsort(-labels.counts, kind="stable")]
    pairs = ((word, commonest.setdefault(word.casefold(), word)) for word in words)
    return tuple((word, usual) for word, usual in pairs if word != usual and not is_case_code(word))


def _recoded(codes: Ints, old: Sequence[str | None], new: Sequence[str]) -> Ints:
    place: dict[str | None, int] = {name: i for i, name in enumerate(new)}
    return np.array([*(place.get(name, -1) for name in old), -1], dtype=np.int32)[codes]


def _all_numbers(levels: Sequence[str]) -> bool:
    return all(_PLAIN_NUMBER.fullmatch(level) for level in levels)
