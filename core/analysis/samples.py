"""The data sets that come with Foldline. Links name them, so their files must never change."""

from dataclasses import dataclass, replace
from functools import cache

from core import paths
from core.analysis.request import Analysis, Task, open_files
from core.findings import InputError, quoted
from core.reading.source import open_source
from core.settings.reading import ReadSettings


@dataclass(frozen=True)
class Sample:
    title: str
    page: Task
    files: tuple[str, ...]
    about: str
    credit: str


SAMPLES = {
    "heights": Sample(
        "Heights",
        "regression",
        ("heights.txt", "heights_parameters.txt"),
        "Height at 18 (y) against height at 2 (x), in the assignment's two files.",
        "Generated; not real children.",
    ),
    "diabetes": Sample(
        "Diabetes",
        "regression",
        ("diabetes.csv",),
        "How the disease progressed in 442 patients, and ten measurements from a year before.",
        "Efron, Hastie, Johnstone and Tibshirani (2004).",
    ),
    "iris": Sample(
        "Iris",
        "classification",
        ("iris.csv",),
        "Three species of iris, 150 flowers, four measurements.",
        "Anderson (1935) and Fisher (1936).",
    ),
    "wine": Sample(
        "Wine",
        "classification",
        ("wine.csv",),
        "Three cultivars, 178 wines, 13 measurements in mixed units.",
        "Forina and others; Aeberhard. UCI, CC BY 4.0.",
    ),
    "breast_cancer": Sample(
        "Breast cancer",
        "classification",
        ("breast_cancer.csv",),
        "Benign or malignant: 569 biopsies, 30 measurements of cell nuclei.",
        "Wolberg, Street and Mangasarian. UCI, CC BY 4.0.",
    ),
    "spectra": Sample(
        "Spectra",
        "classification",
        ("spectra.csv",),
        "60 oils and 48 wavelengths. With so few rows per feature, gamma matters.",
        "Generated; not real measurements.",
    ),
}


@cache
def open_sample(name: str) -> Analysis:
    if name not in SAMPLES:
        raise InputError(f"There is no sample {quoted(name)}.", f"Try {', '.join(SAMPLES)}.")
    sources = [open_source(paths.SAMPLES / file) for file in SAMPLES[name].files]
    analysis = replace(open_files(sources, ReadSettings()), sample=name)
    return analysis.changed("regression", x=("bmi",)) if name == "diabetes" else analysis
