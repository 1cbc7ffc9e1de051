"""A table read in batches has the rows and values of the same table read whole."""

import gzip

import numpy as np
import pandas as pd
import pytest

from core.batches import dataset, files, sample
from core.batches.workers import local_workers
from core.findings import InputError
from core.reading.opened import OpenFile
from core.reading.sniff.phases import sniff
from core.reading.source import open_source
from core.settings.reading import PlanSettings

HEADER = "x,y,note,kind"
ROWS = [
    f"{x:.2f},{y:.2f},n{i % 7},{'ab'[i % 2]}"
    for i, (x, y) in enumerate(np.random.default_rng(0).normal(20, 2, (1500, 2)))
]


def text(rows=ROWS, above=(), below=(), end="\n"):
    return end.join([*above, HEADER, *rows, *below]) + end


def late(*rows):
    return text([*ROWS[:1200], *rows, *ROWS[1200:]])


def european(csv):
    return csv.replace(",", ";").replace(".", ",")


@pytest.fixture(autouse=True, params=[701, 5000])
def small_batches(request, monkeypatch):
    monkeypatch.setattr(files, "BATCH_BYTES", request.param)
    monkeypatch.setattr(files, "HEAD_BYTES", 10_000)
    monkeypatch.setattr(files, "BATCH_CELLS", request.param)
    monkeypatch.setattr(dataset, "BATCH_CELLS", request.param)
    monkeypatch.setattr(sample, "SAMPLE_ROWS", 100)


def saved(folder, content, name="data.csv"):
    (path := folder / name).parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def in_batches(path, seed=0, **given):
    settings = PlanSettings(**given)
    with local_workers() as workers:
        data = dataset.open_dataset(path, settings, workers)
        samples = sample.take_samples(data, settings, seed, workers)
    return samples, [table for batch in data.batches for table in batch.tables(samples.plan)]


def assert_as_whole(path, whole_path=None, **given):
    whole = sniff(OpenFile(open_source(whole_path or path)), PlanSettings(**given))
    samples, tables = in_batches(path, **given)
    assert len(tables) > 1
    assert samples.rows == whole.rows
    frame = pd.concat([table.frame for table in tables], ignore_index=True)
    pd.testing.assert_frame_equal(frame, whole.frame)
    if whole_path is None:
        assert np.concatenate([table.lines for table in tables]).tolist() == whole.lines.tolist()


SAME = {
    "plain": text(),
    "CRLF": text(end="\r\n"),
    "CR": text(end="\r"),
    "BOM": "\ufeff" + text(),
    "no last line feed": text().rstrip(),
    "blank lines": text(end="\n\n"),
    "quoted line breaks": text().replace("n3", '"one\n""two"",\nthree"'),
    "line breaks among inch marks": text().replace("n3", '"one\ntwo"').replace("n5", '5" pipe'),
    "an open quote": late('20.5,20.5,"open,a'),
    "preamble and footer": text(above=["Trial 4", ""], below=["", "Source: our own survey"]),
    "late comment": late("# a pause"),
    "repeated header": late(HEADER),
    "decimal commas": european(text()),
    "late Windows-1252": late("20.5,20.5,café,a").encode("cp1252"),
    "late UTF-8": late("20.5,20.5,café,a"),
    "gzip": gzip.compress(text(below=["Source: our own survey"]).encode()),
    "late gap": late("NA,,n1,a"),
    "late short row": late("20.5,20.5"),
    "common missing code": text([r if i % 5 else "-999,20.5,n1,a" for i, r in enumerate(ROWS)]),
    "late spelling": text().replace(",a\n", ",loam\n") + "20.5,20.5,n1,LOAM\n",
    "a class named like a summary": text().replace(",b\n", ",mean\n"),
}


@pytest.mark.parametrize("case", SAME)
def test_text_reads_as_it_does_whole(tmp_path, case):
    assert_as_whole(saved(tmp_path, SAME[case]))


def test_a_late_decimal_comma_among_whole_numbers(tmp_path):
    rows = [f"{i * 7 % 90};{i % 40},25;{'ab'[i % 2]}" for i in range(1500)]
    rows[1300] = "2,5;1,25;a"
    assert_as_whole(saved(tmp_path, "\n".join(["x;y;kind", *rows])))


SUMS = [sum(float(row.split(",")[i]) for row in ROWS) for i in (0, 1)]
REFUSED = {
    "total": (text(below=[f"{SUMS[0]:.2f},{SUMS[1]:.2f},Total,"]), "line 1502"),
    "unnamed total": (text(below=[f"{SUMS[0]:.2f},{SUMS[1]:.2f},,"]), "line 1502"),
    "missing code": (late(*ROWS[:2], "-999,20.5,n1,a", "-999,21.5,n2,a"), "line 1204"),
    "second table": (late("", "Controls", "u,v,w,z"), "line 1204"),
    "long row": (late("1,2,n1,a,5"), "line 1202"),
    "stray quotes": (late('20.5,20.5,"n1,a', *ROWS[:3], '20.5,20.5,n1",a'), "line 1202"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_only_shows_late_is_refused_by_file_and_line(tmp_path, case):
    content, line = REFUSED[case]
    with pytest.raises(InputError, match=f"data.csv.*{line}"):
        in_batches(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("case", "given"),
    [
        ("total", {"skip_lines": [1502]}),
        ("missing code", {"missing_values": ["-999"]}),
        ("stray quotes", {"multiline_cells": False}),
    ],
)
def test_the_fix_reads_it(tmp_path, case, given):
    assert_as_whole(saved(tmp_path, REFUSED[case][0]), **given)


@pytest.mark.parametrize("group", [40, 1500])
def test_parquet(tmp_path, group):
    frame = pd.read_csv(saved(tmp_path, text())).rename_axis("row")
    frame.to_parquet(path := tmp_path / "data.parquet", row_group_size=group)
    assert_as_whole(path)


@pytest.mark.parametrize("pattern", ["", "*"])
def test_several_files(tmp_path, pattern):
    folder = tmp_path / "parts"
    parts = {"a.csv": text(ROWS[:700]), "b.csv": text(ROWS[700:], ["Second half", ""])}
    for name, content in {**parts, "c.csv": "", "_SUCCESS": "ok", "README.md": "Hello"}.items():
        saved(folder, content, name)
    assert_as_whole(folder / pattern, saved(tmp_path, text()))


def test_files_with_other_columns_are_refused(tmp_path):
    saved(tmp_path, text(), "a.csv")
    saved(tmp_path, text().replace("note", "site"), "b.csv")
    with pytest.raises(InputError, match=r"b\.csv.*site.*a\.csv"):
        in_batches(tmp_path)


def test_bad_cells_are_left_for_the_batch_that_knows_their_file(tmp_path):
    saved(tmp_path, text(), "a.csv")
    saved(tmp_path, late(*["oops,20.5,n1,a"] * 60), "b.csv")
    samples, tables = in_batches(tmp_path)
    assert not any(t.column("x").unparsable.any() for t in (samples.tuning, samples.shown))
    bad = [(t.name, line) for t in tables for line in t.lines[t.column("x").unparsable]]
    assert bad == [("b.csv", line) for line in range(1202, 1262)]


def test_a_real_file_is_not_a_glob(tmp_path):
    path = saved(tmp_path, text(), "data[1]*.csv")
    assert not files.is_large(path)
    assert_as_whole(path)


def test_samples_follow_from_the_seed_and_hold_every_class(tmp_path, monkeypatch):
    path = saved(tmp_path, late("20.5,20.5,n1,rare"))
    samples, _ = in_batches(path)
    assert samples.tuning.column("kind").labels.levels == ("a", "b", "rare")
    assert not set(samples.tuning_places) & set(samples.shown_places)
    for places in (samples.tuning_places, samples.shown_places):
        assert 70 < len(places) < 140
        assert 0.3 < np.mean(places > 750) < 0.7
    monkeypatch.setattr(files, "BATCH_BYTES", 10**6)
    assert in_batches(path)[0].tuning_places.tolist() == samples.tuning_places.tolist()
    assert in_batches(path, seed=1)[0].shown_places.tolist() != samples.shown_places.tolist()


def test_a_sample_knows_the_row_numbers(tmp_path):
    rows = [f"{i + 1},{i * 3},{i % 50},{row}" for i, row in enumerate(ROWS)]
    samples, _ = in_batches(saved(tmp_path, "\n".join([f"n,triple,cycle,{HEADER}", *rows])))
    assert [column.name for column in samples.tuning.columns if column.counts_rows] == ["n"]
