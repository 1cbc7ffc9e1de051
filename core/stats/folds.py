"""Ways to split rows into folds. Each fold is an array of row numbers."""

from typing import Any

import numpy as np

from core.arrays import Ints, blocks
from core.findings import Fix, InputError

DEFAULT_FOLDS = 5


def fold_count(asked: int | None, available: int, unit: str = "rows") -> int:
    """The number of folds to use, given how many rows or groups there are to share out."""
    if available < 2:
        raise InputError(f"Folds need at least 2 {unit}, and the data has {available}.")
    if asked is None:
        return min(DEFAULT_FOLDS, available)
    if asked > available:
        raise InputError(
            f"{asked:,} folds need at least {asked:,} {unit}, and the data has {available:,}.",
            f"Use between 2 and {available:,} folds.",
            Fix(f"Use {available:,} folds", {"folds": available}),
        )
    return asked


def in_file_order(rows: int, folds: int) -> list[Ints]:
    """Runs of `rows // folds` rows; the last also takes the remainder."""
    return np.split(np.arange(rows), np.arange(1, folds) * (rows // folds))


def shuffled(rows: int, folds: int, seed: int) -> list[Ints]:
    return _deal(_permutation(rows, seed), folds)


def stratified(classes: Ints, folds: int, seed: int) -> list[Ints]:
    """Shuffled folds that each hold a like share of every class."""
    order = _permutation(len(classes), seed)
    return _deal(order[np.argsort(classes[order], kind="stable")], folds)


def grouped(classes: Ints, groups: Ints, folds: int, seed: int) -> list[Ints]:
    """Folds of whole groups, as alike in size and classes as dealing the groups out allows."""
    _, first, member, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    lots = _permutation(len(sizes), seed)
    fold_of_group = np.empty(len(sizes), dtype=np.intp)
    fold_of_group[np.lexsort((lots, -sizes, classes[first]))] = np.arange(len(sizes)) % folds
    return members(fold_of_group[member], folds)


def lots(places: Ints, seed: int) -> np.ndarray[tuple[Any, ...], np.dtype[np.uint64]]:
    """Random bits that depend only on the seed and each place: the output of SplitMix64."""
    bits = (places.astype(np.uint64) + np.uint64(seed << 32 & 2**64 - 1)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(multiplier)
    return np.asarray(bits ^ bits >> np.uint64(31))


def members(codes: Ints, count: int) -> list[Ints]:
    """For each code from 0 to `count` − 1, the rows that have it."""
    ends = np.cumsum(np.bincount(codes, minlength=count))
    return np.split(np.argsort(codes, kind="stable"), ends[:-1])


def _permutation(count: int, seed: int) -> Ints:
    """Sorted by random keys. NumPy keeps a seed's raw bits for ever, but not its shuffles."""
    low_bits = np.uint64(2 ** count.bit_length() - 1)
    keys = np.random.PCG64(seed).random_raw(count)
    for block in blocks(count, 4):
        keys[block] &= ~low_bits
        keys[block] |= np.arange(block.start, block.stop, dtype=np.uint64)
    keys.sort()
    keys &= low_bits
    return keys.view(np.int64)


def _deal(order: Ints, folds: int) -> list[Ints]:
    """Each fold's rows come out in file order, in which they are fetched fastest."""
    narrow = np.promote_types(np.uint32, np.min_scalar_type(len(order)))  # sorts faster
    return [np.sort(order[fold::folds].astype(narrow)).astype(np.intp) for fold in range(folds)]
