"""Outputs come from a student's program written here in plain Python, with slips switched on."""

import csv
import io
import math
import random

import pytest

from core.course.gradebook import distinct
from core.course.submission import MOST_BYTES, rows_in

_random = random.Random(4)
ROWS = [
    (x, round(2 * x + _random.gauss(0, 5), 2))
    for x in (round(_random.gauss(85, 5), 2) for _ in range(90))
]


def data(steps=60, histograms=1):
    samples = "".join(f"{x} {y}\n" for x, y in ROWS)
    return (
        f"num_iterations: {steps}\nlearning_rate: 0.1\nstart_a: 0\nstart_b: 0\nnum_folds: 3\n"
        f"eval: {histograms}\n---\nData samples\n---\n{samples}"
    )


def program(steps=60, power=0.5, sign=1, sd_less=0, error_less=0, all_rows=False, swap=False):
    output = []
    for start in (0, 30, 60):
        test, train = ROWS[start : start + 30], ROWS[:start] + ROWS[start + 30 :]
        test, train = (train, test) if swap else (test, ROWS if all_rows else train)
        a = b = 0.0
        for _ in range(steps):
            by_a = sum((a * x + b - y) * x for x, y in train)
            by_b = sum(a * x + b - y for x, y in train)
            length = math.hypot(by_a, by_b)
            a, b = a - 0.1 * by_a / length, b - 0.1 * by_b / length
        errors, n = [sign * (a * x + b - y) for x, y in test], len(test)
        mean = sum(errors) / n
        sd = math.sqrt(sum((e - mean) ** 2 for e in errors) / (n - sd_less))
        bins = [int((e - mean + 3 * sd) / (0.6 * sd)) for e in errors if abs(e - mean) < 3 * sd]
        error = (sum(e * e for e in errors) / (n - error_less)) ** power
        output.append([a, b, error, *(bins.count(i) / len(bins) for i in range(10))])
    return output


def printed(rows, spell="{:.3f}".format, between=" ", label=""):
    return "".join(
        f"{label.format(fold)}{between.join(map(spell, row))}\n" for fold, row in enumerate(rows, 1)
    )


RIGHT = program()


@pytest.fixture
def mark(foldline, tmp_path):
    def run(output, *options, **parameters):
        (tmp_path / "a.txt").write_bytes(output if isinstance(output, bytes) else output.encode())
        files = {"d.txt": data(**parameters)}
        done = foldline("check", "--data", "d.txt", "a.txt", "--json", *options, files=files)
        return done.json["submissions"][0]

    return run


SPELLINGS = {
    "plain": printed(RIGHT),
    "zeros dropped": printed(RIGHT, lambda v: str(round(v, 3))),
    "every digit": printed(RIGHT, repr),
    "exponents": printed(RIGHT, "{:.6E}".format),
    "commas": printed(RIGHT, between=","),
    "fold labels": printed(RIGHT, between=", ", label="Fold {}: "),
    "numbered": printed(RIGHT, label="{}) "),
    "decimal commas": printed(RIGHT).replace(".", ","),
    "semicolons": printed(RIGHT, between=";").replace(".", ","),
    "lists": "\n".join(map(str, RIGHT)),
    "after a trace": "1 2 3\nOutput of the validation\n" + printed(RIGHT) + "Took 1 2 3 ms",
    "PowerShell": printed(RIGHT).replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_right_output_passes_however_it_is_spelled(mark, name):
    assert mark(SPELLINGS[name]) == {
        "file": "a.txt",
        "correct": True,
        "differences": [],
        "hint": None,
    }


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("2,0,5", [["2", "0", "5"]]),
        ("2, 0, 5,", [["2", "0", "5"]]),
        ("[2. 0. 5.]", [["2.", "0.", "5."]]),
        ("Fold 1: a = 2.5, b = -1, RMSE: -nan(ind)", [["2.5", "-1", "-nan"]]),
        ("iterations: 60, rate: 0.1, folds: 3", []),
        ("85.2 170.1", []),
    ],
)
def test_which_lines_are_rows(line, rows):
    assert rows_in(line) == rows


def test_few_digits_earn_no_tolerance(mark):
    rows = [[*row[:3], 0.0, 0.0, *row[5:11], 0.0, 0.0] for row in RIGHT]
    zeroed = [(f, f"bin {i}") for f in (1, 2, 3) for i in (1, 2, 9, 10) if RIGHT[f - 1][i + 2]]
    found = mark(printed(rows, lambda v: str(round(v, 3))))
    assert zeroed
    assert [(d["fold"], d["cell"]) for d in found["differences"]] == zeroed
    assert (found["correct"], found["hint"]) == (False, None)


@pytest.mark.parametrize(("shift", "correct"), [(0.0004, True), (0.0006, False), (math.nan, False)])
def test_the_tolerance_is_half_the_last_required_place(mark, shift, correct):
    found = mark(printed([[RIGHT[0][0] + shift, *RIGHT[0][1:]], *RIGHT[1:]], repr))
    assert (found["correct"], found["hint"]) == (correct, None)


def test_our_own_output_at_no_decimals(mark, foldline):
    ours = foldline("regress", "d.txt", "--precision", 0, files={"d.txt": data()}).out
    assert mark(ours, "--precision", 0)["correct"]
    assert mark(ours)["hint"] == "It is right to 0 decimals, but 3 are required."


def test_histograms_follow_eval(mark):
    short = printed([row[:3] for row in RIGHT])
    found = mark(short)
    assert [d["given"] for d in found["differences"]] == [None] * 30
    assert found["hint"] == "The histograms are missing, and eval is 1."
    assert mark(short, histograms=0)["correct"]
    assert mark(printed(RIGHT), histograms=0)["hint"] == "It has histograms, and eval is 0."


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ({"steps": 9}, "takes one step too few"),
        ({"steps": 11}, "takes one step too many"),
        ({"power": 1}, "leaves out the error's square root"),
        ({"error_less": 1}, "divides the squared errors by n − 1, not n"),
        ({"sign": -1}, "gives the errors the other sign (they are predicted − observed)"),
        ({"sd_less": 1}, "computes the histogram's σ with n − 1, not n"),
        ({"all_rows": True}, "trains on all rows, the test rows too"),
        ({"swap": True}, "swaps the training and test rows"),
        ({"steps": 9, "power": 1}, "takes one step too few and leaves out the error's square root"),
    ],
)
def test_each_slip_gets_its_own_hint(mark, slip, words):
    steps = 10 if "steps" in slip else 60  # before the descent bounces, a step more or less shows
    found = mark(printed(program(**{"steps": steps} | slip)), steps=steps)
    assert found["hint"] == f"This is what a program prints if it {words}."


def test_a_bouncing_descent_cannot_tell_a_step_too_few_from_one_too_many(mark):
    short = printed(program(59), repr)
    assert "too few, or if it takes one step too many" in mark(short, "--precision", 2)["hint"]
    assert mark(short, "--precision", 6)["hint"].endswith("if it takes one step too few.")


def test_an_unknown_slip_gets_no_hint(mark):
    found = mark(printed(program(5)))
    assert (found["correct"], found["hint"]) == (False, None)


UNREADABLE = {
    "no line of numbers": b"",
    "Each fold needs one": b"Segmentation fault\n",
    "not plain text": b"\x7fELF\x02\x01\x01\0\0\0\0\x81\x90",
    "over 1 MB": b"1" * (MOST_BYTES + 1),
    "2 lines of numbers, and there are 3 folds": printed(RIGHT[:2]),
    "fold 2 has 12 numbers": printed([RIGHT[0], RIGHT[1][:12], RIGHT[2]]),
}


@pytest.mark.parametrize("reason", UNREADABLE)
def test_an_unreadable_output_is_wrong_with_the_reason(mark, reason):
    found = mark(UNREADABLE[reason])
    assert not found["correct"]
    assert reason in found["hint"]


def test_a_class_gets_a_gradebook(foldline, tmp_path):
    for folder in ("ann", "bo"):
        (tmp_path / folder).mkdir()
    files = {"ann/out": printed(RIGHT), "bo/out": printed(program(power=1)), "=1+1": "?"}
    arguments = ["check", "--data", "d.txt", *files, "absent", "ann", "--out"]
    run = foldline(*arguments, "marks.csv", files=files | {"d.txt": data()})
    assert run.code == 0
    assert "1 of 5 outputs right. Marked to 3 decimals against 60 fixed steps of 0.1" in run.out
    book = list(csv.reader(io.StringIO((tmp_path / "marks.csv").read_text("utf-8-sig"))))
    assert [row[:4] for row in book[1:]] == [
        ["ann/out", "right", "39", "39"],
        ["bo/out", "wrong", "36", "39"],
        *([name, "wrong", "0", "39"] for name in ("'=1+1", "absent", "ann")),
    ]
    assert book[4][4] == "It cannot be read: No such file or directory."
    for kept in ("d.txt", "ann/out"):
        before = (tmp_path / kept).read_bytes()
        assert foldline(*arguments, kept).code == 2
        assert (tmp_path / kept).read_bytes() == before


def test_files_of_one_name_stay_distinct():
    assert distinct(["a", "a (2)", "a", "b"]) == ["a", "a (2)", "a (3)", "b"]
