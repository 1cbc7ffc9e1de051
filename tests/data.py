"""Small inputs that several tests share."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "sample_data"
FIXTURES = ROOT / "tests" / "fixtures"
IRIS = SAMPLES / "iris.csv"
HEIGHTS = SAMPLES / "heights.txt", SAMPLES / "heights_parameters.txt"

HOSTILE_COLUMNS = ["=1+1", "<img src=http://127.0.0.1:9/a.png>", "![b](http://127.0.0.1:9/b.png)"]
HOSTILE_LABEL = "**kind** `:smile:` ”www.example.com"
HOSTILE_CLASSES = ["</script><b>bold</b> %{y}", "=2+2", "<a href='/x'>$go$</a>"]


def blobs(rows, features, classes, seed=0, gap=1.0):
    """Correlated normal classes, with every class present."""
    random = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    mixing = np.eye(features) + random.normal(size=(features, features)) / features**0.5 / 2
    noise = random.normal(size=(rows, features)) @ mixing
    return noise + gap * random.normal(size=(classes, features))[y], y


def blob_frame(rows=60, features=3, classes=3, **options):
    x, y = blobs(rows, features, classes, **options)
    frame = pd.DataFrame(x.round(4), columns=[f"f{i}" for i in range(features)])
    return frame.assign(kind=[chr(ord("A") + k) for k in y])


def study(subjects=40, replicates=3, classes=2, rare=None, in_order=False, seed=0):
    """Replicates that are nearly alike, with labels that have nothing to do with them."""
    random = np.random.default_rng(seed)
    labels = np.arange(subjects) % classes if rare is None else np.arange(subjects) < rare
    labels = np.sort(labels) if in_order else random.permutation(labels)
    who = np.repeat(np.arange(subjects), replicates)
    x = random.normal(size=(subjects, 30))[who] + random.normal(size=(len(who), 30)) / 10
    frame = pd.DataFrame(x.round(4)).add_prefix("m")
    return frame.assign(who=who + 1, label=[f"k{k:d}" for k in labels[who]])


def hostile_frame():
    """Names that are Markdown, HTML, Plotly templates and spreadsheet formulas."""
    frame = blob_frame().set_axis([*HOSTILE_COLUMNS, HOSTILE_LABEL], axis=1)
    frame[HOSTILE_LABEL] = frame[HOSTILE_LABEL].map(dict(zip("ABC", HOSTILE_CLASSES, strict=True)))
    frame.iloc[5, 1] = np.nan
    return frame


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def codes(result):
    return [finding.code for finding in result.findings]


def lacking(what):
    """Skip a test on a machine without `what`, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
