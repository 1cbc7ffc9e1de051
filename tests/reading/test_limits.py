import gzip
import io

import openpyxl
import pandas as pd
import pytest

from core import InputError, classify, read_table
from tests.data import blob_frame, csv
from tests.reading.test_formats import saved, written, zipped

FRAME = blob_frame(400, 4, 4).assign(site=list("uvwxy") * 80)
STATA = written(lambda file: FRAME.to_stata(file, write_index=False))


@pytest.mark.parametrize(
    ("variable", "value", "content"),
    [
        ("UPLOAD_MB", 0.001, csv(FRAME)),
        *(("UNPACKED_MB", 0.005, c) for c in (gzip.compress(csv(FRAME)), saved(FRAME, "xlsx"))),
        ("UNPACKED_MB", 0.005, saved(FRAME, "parquet")),
        *(("CELLS", 1000, c) for c in (csv(FRAME), saved(FRAME, "xlsx"), saved(FRAME, "parquet"))),
        ("UNPACKED_MB", 0.005, zipped({"table.csv": csv(FRAME)})),
        ("UNPACKED_MB", 0.005, STATA),
        ("CELLS", 1000, STATA),
        ("COLUMNS", 5, csv(FRAME)),
        ("CLASSES", 3, csv(FRAME)),
        ("LEVELS", 4, csv(FRAME)),
        ("RANK", 3, csv(FRAME)),
        ("GAMMA_STEPS", 100, csv(FRAME)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_is_enforced_and_named(variable, value, content, monkeypatch):
    settings = {"label": "kind", "features": "f0,f1,f2,f3,site"}
    assert classify(content, **settings).rows_used == 400
    monkeypatch.setenv(f"FOLDLINE_MAX_{variable}", str(value))
    with pytest.raises(InputError, match=f"over the limit.*FOLDLINE_MAX_{variable}"):
        classify(content, **settings)


def test_a_lone_cell_in_the_far_corner_of_a_sheet():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(content := io.BytesIO())
    with pytest.raises(InputError, match="1,048,576 rows by 16,384 columns"):
        read_table(content.getvalue())


def test_parquet_that_repeats_one_long_text():
    frame = pd.DataFrame({"text": pd.Categorical.from_codes([0] * 20_000, ["x" * 100_000])})
    with pytest.raises(InputError, match="once unpacked"):
        read_table(saved(frame, "parquet"))
