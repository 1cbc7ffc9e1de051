"""Typed rows as a file to predict, so that the command gives the same answers as the page."""

import csv
import io
import re
from collections.abc import Sequence

from core.analysis.class_data import class_data
from core.analysis.line_data import line_data
from core.analysis.memo import Memo
from core.analysis.new_rows import NewRows, TypedRow
from core.analysis.request import Analysis
from core.findings import InputError
from core.preparing.recipe import Feature, Recipe
from core.reading.number_formats import MARKS, is_amount
from core.reading.source import Source
from core.settings.reading import ReadSettings

FILE_NAME = "typed rows.csv"


def values_of(row: TypedRow, features: Sequence[Feature]) -> dict[str, float | str]:
    """Those that the features can take."""
    given = dict(row)
    return {f.name: given[f.name] for f in features if _takes(f, given.get(f.name))}


def typed_file(analysis: Analysis, rows: NewRows, memo: Memo) -> Source | None:
    try:
        design = (line_data if rows.page == "regression" else class_data)(analysis, memo).design
    except InputError:
        return None  # there is no fit to predict from, and running it says why
    return as_file(rows.typed, design.recipe, analysis.reading)


def as_file(typed: Sequence[TypedRow], recipe: Recipe, reading: ReadSettings) -> Source | None:
    """Only complete rows are written, so nothing that fills a file's gaps can reach the rest."""
    found = (values_of(row, recipe.features) for row in typed)
    if not (complete := [values for values in found if len(values) == len(recipe.features)]):
        return None
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    names = [feature.name for feature in recipe.features]
    numbered = all(map(is_amount, names))  # wavelengths alone would not be taken for a header
    writer.writerow(["Row", *names] if numbered else names)
    for number, values in enumerate(complete, 1):
        cells = [_cell(feature, values[feature.name], reading) for feature in recipe.features]
        writer.writerow([number, *cells] if numbered else cells)
    return Source(FILE_NAME, text.getvalue().encode())


def _takes(feature: Feature, value: float | str | None) -> bool:
    if feature.calendar:
        return isinstance(value, str) and bool(value.strip())
    return value in feature.levels if feature.levels else isinstance(value, int | float)


def _cell(feature: Feature, value: float | str, reading: ReadSettings) -> str:
    """As the training table would have it, since its reading settings hold for this file too."""
    if isinstance(value, str):
        return value
    decimal = dict(reading.column_decimals).get(feature.name) or reading.decimal or "point"
    digits = repr(float(value)).removesuffix(".0")
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", digits):
        digits += "0"  # so that it cannot be read as thousands
    # A bare number is taken to be in any other unit, but could be a fraction.
    return digits.replace(".", MARKS[decimal]) + ("%" if feature.unit == "%" else "")
