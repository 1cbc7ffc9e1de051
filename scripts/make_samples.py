"""Write the files in sample_data/. Links name these files, so add samples and never change one."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets

FOLDER = Path(__file__).resolve().parent.parent / "sample_data"
RULE = "-" * 60


def heights() -> None:
    """The rule of thumb that a child of two has half its adult height, with 5 cm of noise."""
    random = np.random.default_rng(17)
    at_two = random.normal(86, 5, 300)
    at_eighteen = 1.998 * at_two + random.normal(0, 5, 300)
    rows = [f"{x:.2f}{y:13.2f}" for x, y in zip(at_two, at_eighteen, strict=True)]
    write_block("heights.txt", "Data samples", rows)
    values = {"num_iterations": 50, "learning_rate": 0.1, "start_a": 0, "start_b": 0}
    values |= {"num_folds": 3, "eval": 1}
    rows = [f"{key + ':':<20}{value:>19}" for key, value in values.items()]
    write_block("heights_parameters.txt", "Training and Validation Parameters", rows)


def spectra() -> None:
    """Each oil has two faint peaks of its own, under smooth drift that all oils share."""
    random = np.random.default_rng(1)
    wavelengths = np.arange(400, 880, 10)

    def peak(centre: float, width: float) -> np.ndarray:
        return np.exp(-(((wavelengths - centre) / width) ** 2) / 2)

    oils = {"olive": (470, 670), "rapeseed": (520, 730), "sunflower": (590, 800)}
    drifts = np.array([peak(centre, 110) for centre in (400, 560, 720, 880)])
    rows = [
        1
        + random.normal(0, 0.12, 4) @ drifts
        + 0.032 * (peak(first, 18) + peak(second, 18))
        + random.normal(0, 0.025, len(wavelengths))
        for first, second in oils.values()
        for _ in range(20)
    ]
    frame = pd.DataFrame(np.round(rows, 4), columns=[f"{nm} nm" for nm in wavelengths])
    write_table("spectra", frame.assign(oil=np.repeat(list(oils), 20)))


def bundled() -> None:
    """scikit-learn's copies of four public data sets."""
    for name, label in {
        "iris": "species",
        "wine": "cultivar",
        "breast_cancer": "diagnosis",
    }.items():
        data = getattr(datasets, f"load_{name}")(as_frame=True)
        names = ["A", "B", "C"] if name == "wine" else data.target_names
        write_table(name, data.data.assign(**{label: np.take(names, data.target)}))
    data = datasets.load_diabetes(as_frame=True, scaled=False)
    write_table("diabetes", data.data.assign(progression=data.target))


def write_block(name: str, title: str, rows: list[str]) -> None:
    (FOLDER / name).write_text("\n".join([RULE, title, RULE, *rows, ""]), newline="\n")


def write_table(name: str, frame: pd.DataFrame) -> None:
    frame.to_csv(FOLDER / f"{name}.csv", index=False, float_format="%.10g", lineterminator="\n")


if __name__ == "__main__":
    heights()
    spectra()
    bundled()
