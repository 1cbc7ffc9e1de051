from datetime import date
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core
from core import classify, regress
from core.present.printed import PrintedTable
from core.present.report import result_report

RNG = np.random.default_rng(0)
KIND = np.arange(60) % 3
THREE = pd.DataFrame(RNG.normal(size=(60, 3)) + KIND[:, None], columns=[*"uvw"]).assign(
    kind=np.array([*"ABC"])[KIND]
)
TWO = THREE[KIND < 2]
PLANTS = TWO.assign(plant=[f"p{i % 10}" for i in range(40)])
X, NOISE = np.linspace(1, 10, 300), RNG.normal(size=300)
EVEN, FANNED, WANDERING = (
    pd.DataFrame({"x": X, "y": 50 + 2 * X + errors})
    for errors in (NOISE, NOISE * X, np.convolve(NOISE, np.ones(4), "same"))
)


def cited(methods):
    return [line.split(",")[0] for line in methods.split("\nReferences\n")[1].splitlines()]


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({}, ["recommended preset", "Brier", "nested 5-fold", "(seed 0)", "calibrated"], ["hand"]),
        ({"preset": "linear", "folds": 4, "seed": 7}, ["nested 4-fold", "(seed 7)"], ["calibr"]),
        ({"preset": "textbook"}, ["80/20", "multiple of the identity"], ["diagonal"]),
        ({"gamma": 0.4}, ["γ = 0.4", "by hand", "by 5-fold"], ["nested", "We chose"]),
        ({"alpha": 0.5}, ["α = 0.5", "quadratic", "We chose γ by"], ["linear boundaries"]),
        ({"priors": "equal"}, ["Priors were equal"], ["shares"]),
        ({"priors": [0.2, 0.3, 0.5]}, ["0.2 for “A”, 0.3 for “B”, 0.5 for “C”"], ["shares"]),
        ({"test": THREE[:21]}, ["21 rows of a separate test file"], ["nested"]),
        ({"keep": 2, "repeats": 3}, ["kept 2 features", "3 consecutive seeds"], ["batches"]),
    ],
)
def test_a_classifiers_paragraph_follows_its_settings(settings, said, unsaid):
    methods = classify(THREE, **settings).methods
    said = [*said, "regularized discriminant analysis", f"Foldline {core.__version__}"]
    assert [words for words in said if words not in methods] == []
    assert [words for words in unsaid if words in methods] == []
    assert cited(methods) == ["Friedman", "Hastie", "Wilson"]


def test_two_classes_and_groups_cite_their_intervals():
    assert cited(classify(TWO).methods) == ["DeLong", "Friedman", "Hastie", "Wilson"]
    grouped = classify(PLANTS, label="kind", groups="plant").methods
    assert "same “plant” were held out together" in grouped
    assert "Obuchowski" in cited(grouped)


@pytest.mark.parametrize(
    ("frame", "works"),
    [(EVEN, ["Hastie"]), (FANNED, ["Hastie", "MacKinnon"]), (WANDERING, ["Hastie", "Newey"])],
)
def test_robust_errors_are_cited_only_when_used(frame, works):
    assert cited(regress(frame).methods) == works


def test_a_lines_paragraph_names_its_terms_folds_and_seed():
    methods = regress(EVEN, x=["x", "sqrt(x)"], y="log(y)", method="exact", folds=8, seed=3).methods
    for words in ("“log(y)” on “x”, “sqrt(x)”", "ordinary least squares", "8-fold", "seed 3"):
        assert words in methods
    assert "in file order (no seed)" in regress(EVEN, shuffle=False).methods


def test_the_report_gives_version_date_and_seed_and_says_what_is_cut():
    page = result_report(regress(EVEN, folds=20, seed=5), "", "")
    assert f"Foldline {core.__version__} · {date.today()} · seed 5" in page
    assert "The first 12 of 20 histograms." in page
    assert "Left out: 200 rows by 6 columns" in page
    assert 'result.tables["Histograms"]' in page
    whole = result_report(regress(EVEN), "", "")
    assert "histograms." not in whole and "Left out:" not in whole


def test_a_wide_table_keeps_every_column_and_repeats_the_first():
    table = pd.DataFrame(RNG.normal(size=(3, 25))).add_prefix("c")
    printed = PrintedTable.of("Class means", table)
    assert len(printed.blocks) > 1 and not printed.omission
    assert {block.columns[0] for block in printed.blocks} == {"c0"}
    assert [name for block in printed.blocks for name in block.columns[1:]] == [*table.columns[1:]]


def test_a_ranked_table_keeps_its_first_rows():
    printed = PrintedTable.of("Separating features", pd.DataFrame({"n": range(500)}))
    assert printed.blocks[0]["n"].tolist() == list(map(str, range(30)))
    assert printed.omission == "Cut short to the first 30 of 500 rows."


def test_the_citation_file_names_this_version():
    citation = (Path(__file__).parents[2] / "CITATION.cff").read_text("utf-8")
    assert f"\nversion: {core.__version__}\n" in citation


def test_a_report_in_batches_says_so_and_gives_the_glob_as_typed(foldline, tmp_path):
    (tmp_path / "parts").mkdir()
    for name in "ab":
        x, noise = RNG.normal(size=(2, 11_000))
        pd.DataFrame({"x": x, "y": x + noise}).to_csv(tmp_path / f"parts/{name}.csv", index=False)
    glob = str(Path("parts/*.csv"))
    foldline("regress", glob, "--seed=2", "--report", "r.html")
    page = unescape((tmp_path / "r.html").read_text("utf-8"))
    assert f"foldline regress '{glob}' --seed=2<" in page
    assert f"regress(\n    {glob!r},\n    seed=2,\n)" in page
    assert "The table was read in batches: the fit" in page
