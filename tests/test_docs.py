import re
import shlex
import shutil
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest

from core import RegularizedLDA, classify, limits, read_table, regress
from core.cli.commands import foldline as commands
from tests.data import ROOT, SAMPLES

PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXT = {name: page.read_text("utf-8") for name, page in PAGES.items()}


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", "".join(TEXT.values()), re.DOTALL)


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.splitlines()[0])
def test_python_examples_print_what_their_comments_say(code, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"(?m)^print.*  # (.*)", code)


@pytest.mark.parametrize("session", blocks("console"), ids=lambda session: session[:30])
def test_command_examples_run(session, foldline, tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "sample_data")
    for line in session.splitlines():
        run = foldline(*shlex.split(line)[2:])
        assert (run.code, bool(run.out)) == (0, True), run.err


def test_the_assignment_example_reads():
    (example,) = blocks("text")
    assert read_table(example.encode()).parameters["folds"] == 3


def test_every_option_limit_and_finding_is_documented():
    options = {
        o for c in commands.commands.values() for p in c.params for o in p.opts if o[0] == "-"
    }
    variables = {
        value.variable for value in vars(limits).values() if isinstance(value, limits.Limit)
    }
    source = "".join(file.read_text("utf-8") for file in (ROOT / "core").rglob("*.py"))
    findings = set(re.findall(r'Finding\(\s*"(\w+)"', source))
    assert not (options | variables | findings) - set(re.findall(r"[-\w]+", "".join(TEXT.values())))


def fields(heading):
    """The names in the first column of a section of results.md, with any `{a, b}` they hold."""
    section = re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^#|\Z)", TEXT["results.md"])[1]
    for first, meaning in re.findall(r"(?m)^\| (`.*?) \| (.*)", section):
        inner = re.search(r"`\{(.*?)\}`", meaning)
        for name in re.findall(r"`([\w.]+)", first):
            yield from [f"{name}.{key}" for key in inner[1].split(", ")] if inner else [name]


def keys(value, path=""):
    """The dotted path of every key, short of those that are the user's own names."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, path)}
    if not isinstance(value, dict) or path in {"priors.", "shortlist.times_chosen."}:
        return set()
    return {key for name in value for key in {path + name, *keys(value[name], f"{path}{name}.")}}


def test_the_json_keys_printed_are_those_documented(foldline, tmp_path):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 10, 60_000)
    y = 2 * x + x * rng.normal(size=len(x))  # a spread that grows, for robust errors
    table = pd.DataFrame({"x": x, "y": y, "kind": np.where(y > 10, "high", "low")})
    (tmp_path / "parts").mkdir()
    table[300:].to_csv(tmp_path / "parts/3.csv", index=False)
    table[:300].to_csv(tmp_path / "t.csv", index=False)
    table[:150].to_csv(tmp_path / "parts/1.csv", index=False)
    table[150:300].to_csv(tmp_path / "parts/2.csv", index=False)
    for name in ("heights.txt", "heights_parameters.txt"):
        shutil.copy(SAMPLES / name, tmp_path)
    (tmp_path / "marked.txt").write_text("1 2 3\n" * 3)
    runs = {
        "inspect": ["t.csv --skip-lines 2", "parts"],
        "regress": ["t.csv --x x --y y --inverse 5 --predict t.csv --save-model line.json"],
        "classify": [
            "t.csv --preset linear --keep 1 --predict t.csv --save-model classes.json",
            "parts --gamma 1",
        ],
        "predict": ["line.json t.csv", "classes.json parts/[12].csv"],
        "check": [
            "--data heights.txt --parameters heights_parameters.txt --no-histograms marked.txt"
        ],
    }
    for command, lines in runs.items():
        printed = keys([foldline(command, *line.split(), "--json").json for line in lines])
        own = {*fields("Predictions" if command == "predict" else command)}
        shared = {*fields("Findings"), *(k for k in fields("Predictions") if "." in k)}
        parents = {key[: dot.start()] for key in own | shared for dot in re.finditer(r"\.", key)}
        assert printed - own - shared - parents == set(), f"{command} prints undocumented keys"
        assert own - printed == set(), f"{command} does not print documented keys"


def test_the_documented_attributes_exist():
    table = read_table(SAMPLES / "iris.csv")
    classes, line = classify(table.frame, gamma=1), regress(SAMPLES / "diabetes.csv")
    estimator = RegularizedLDA().fit(table.frame.iloc[:, :4], table.frame["species"])
    for heading, result in [
        ("Both results", classes),
        ("Both results", line),
        ("A classification", classes),
        ("A line", line.fit),
        ("A table", table),
        ("The estimator", estimator),
    ]:
        assert all(value is not None for value in attrgetter(*fields(heading))(result)), heading


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_lead_somewhere(name):
    targets = re.findall(r"\]\(([^)#]+)", TEXT[name])
    assert [t for t in targets if not (PAGES[name].parent / t).exists()] == []


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_name_headings_that_exist(name):
    for page, anchor in re.findall(r"\]\(([^)#]*)#([^)]+)\)", TEXT[name]):
        headings = re.findall(r"(?m)^#+ (.*)", TEXT[page.rpartition("/")[2] or name])
        assert anchor in [re.sub(r"[^-\w]", "", h.lower().replace(" ", "-")) for h in headings]
